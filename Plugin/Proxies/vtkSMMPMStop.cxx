// A server reads its client's messages in turn, and none during an update. So the request is a
// message of our own, which the server sees by peeking at its socket, and drops when its turn
// comes.
#include "vtkSMMPMStop.h"

#include "vtkCallbackCommand.h"
#include "vtkClientServerStream.h"
#include "vtkClientSocket.h"
#include "vtkCompositeMultiProcessController.h"
#include "vtkNew.h"
#include "vtkPVProgressHandler.h"
#include "vtkSMParaViewPipelineController.h"
#include "vtkSMProxy.h"
#include "vtkSMSession.h"
#include "vtkSocketCommunicator.h"
#include "vtkWeakPointer.h"

#include <sys/socket.h>

#include <algorithm>
#include <cstring>
#include <string_view>

namespace {
constexpr int Tag = 0x4d504d; // "MPM"
constexpr std::string_view Message = "ParaMPM: the user asks to stop.";

// With no server: the progress handler of the update to stop, until that ends.
vtkWeakPointer<vtkPVProgressHandler> Stopping;

void StopAnimation(vtkSMSession* session) {
  vtkNew<vtkSMParaViewPipelineController> controller;
  if (vtkSMProxy* scene = controller->FindAnimationScene(session)) {
    vtkClientServerStream stream;
    stream << vtkClientServerStream::Invoke << VTKOBJECT(scene) << "Stop"
           << vtkClientServerStream::End;
    session->ExecuteStream(vtkPVSession::CLIENT, stream);
  }
}

void StopUntilTheEnd(vtkPVProgressHandler* update) {
  vtkNew<vtkCallbackCommand> atEnd;
  atEnd->SetClientData(atEnd);
  atEnd->SetCallback([](vtkObject* handler, unsigned long, void* self, void*) {
    Stopping = nullptr;
    handler->RemoveObserver(static_cast<vtkCommand*>(self));
  });
  update->AddObserver(vtkCommand::EndEvent, atEnd);
  Stopping = update;
}

// Null but on a server's first rank.
vtkSocketCommunicator* Client(vtkPVSession* session) {
  vtkMultiProcessController* client = session->GetController(vtkPVSession::CLIENT);
  if (auto* several = vtkCompositeMultiProcessController::SafeDownCast(client)) {
    client = several->GetActiveController();
  }
  return client ? vtkSocketCommunicator::SafeDownCast(client->GetCommunicator()) : nullptr;
}

// Ends the event, which ParaView would take for an error, if the message is ours.
void DropOurMessage(vtkObject*, unsigned long, void* self, void* message) {
  int tag = 0;
  std::memcpy(&tag, message, sizeof tag);
  static_cast<vtkCommand*>(self)->SetAbortFlag(tag == Tag);
}
} // namespace

void vtkSMMPMStop::Request(vtkSMSession* session) {
  StopAnimation(session);
  vtkPVProgressHandler* update = session->GetProgressHandler();
  // A server that several clients share listens only to the one that it is serving.
  if (!update->GetEnableProgress() || session->IsMultiClients()) {
    return;
  }
  if (vtkMultiProcessController* server = session->GetController(vtkPVSession::DATA_SERVER_ROOT)) {
    server->Send(Message.data(), Message.size(), 1, Tag);
  } else {
    StopUntilTheEnd(update);
  }
}

void vtkSMMPMStop::Listen(vtkPVSession* session) {
  static vtkWeakPointer<vtkSocketCommunicator> heard;
  vtkSocketCommunicator* client = Client(session);
  if (client && client != heard) {
    vtkNew<vtkCallbackCommand> drop;
    drop->SetClientData(drop);
    drop->SetCallback(DropOurMessage);
    client->AddObserver(vtkCommand::WrongTagEvent, drop, 1);
    heard = client;
  }
}

bool vtkSMMPMStop::IsRequested(vtkPVSession* session) {
  vtkSocketCommunicator* client = Client(session);
  if (!client || !client->GetSocket()) {
    return Stopping == session->GetProgressHandler();
  }
  // A waiting client has sent only a few short messages before ours.
  char waiting[1 << 14];
  const ssize_t length = recv(client->GetSocket()->GetSocketDescriptor(), waiting, sizeof waiting,
                              MSG_PEEK | MSG_DONTWAIT);
  return std::string_view(waiting, std::max<ssize_t>(length, 0)).find(Message) !=
         std::string_view::npos;
}
