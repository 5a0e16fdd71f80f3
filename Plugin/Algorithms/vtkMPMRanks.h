#ifndef vtkMPMRanks_h
#define vtkMPMRanks_h

#include <functional>
#include <string>
#include <vector>

class vtkDataObject;
class vtkInformation;
class vtkMultiProcessController;
struct mpm_sim;

/**
 * The MPI ranks that take part in an update, or this process alone. All of them must make the same
 * calls in the same order, so what may fail on only some goes inside Together.
 */
class vtkMPMRanks {
public:
  /** They are all the ranks if each is asked for its own piece, as ParaView asks. */
  explicit vtkMPMRanks(vtkInformation* request);

  bool AreMany() const {
    return this->Controller;
  }
  int Rank() const;

  /** Runs `work`, and returns the message of its failure or an empty string. */
  static std::string Attempt(const std::function<void()>& work);
  /** Runs `work` here. If it throws on any rank, all throw the first such message. */
  void Together(const std::function<void()>& work) const;
  bool Any(bool own) const;
  /** By rank. */
  std::vector<std::string> Gather(const std::string& own) const;
  /** Makes `data` what it is on `root`. */
  void Broadcast(vtkDataObject* data, int root) const;

  /** For the caller to destroy. */
  mpm_sim* CreateSimulation() const;

private:
  vtkMultiProcessController* Controller = nullptr;
};

#endif
