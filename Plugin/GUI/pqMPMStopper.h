#ifndef pqMPMStopper_h
#define pqMPMStopper_h

#include "vtkWeakPointer.h"

#include <QElapsedTimer>
#include <QEvent>
#include <QObject>
#include <QPointer>

#include <memory>
#include <utility>
#include <vector>

class pqProxy;
class pqServer;
class vtkObject;
class vtkSMSession;

/**
 * Lets Esc and the status bar's abort button stop a simulation's update.
 *
 * ParaView takes no events during an update. So while a simulation reports progress this takes
 * them, acts on those two, and holds back until the update ends all that could start another inside
 * it.
 */
class pqMPMStopper : public QObject {
public:
  // ParaView calls these when it has loaded the plugin, and before it quits.
  void startup();
  void shutdown();

protected:
  bool eventFilter(QObject* receiver, QEvent* event) override;

private:
  void watchServer(pqServer* server);
  void watchScene(pqProxy* proxy);
  void onProgress(vtkObject* handler, unsigned long event, void*);
  void onPlay(vtkObject*, unsigned long event, void*);
  void setSimulating(vtkSMSession* session);
  void takeEvents();
  void stop();

  /** The session whose update, or animation, has a simulation in it. */
  vtkWeakPointer<vtkSMSession> Simulating;
  QElapsedTimer SinceUpdateBegan;
  bool Playing = false;
  bool TakingEvents = false;
  std::vector<std::pair<QPointer<QObject>, std::unique_ptr<QEvent>>> HeldEvents;
};

#endif
