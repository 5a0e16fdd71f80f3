#include "pqMPMStopper.h"

#include "vtkMPMAlgorithm.h"
#include "vtkSMMPMStop.h"

#include "pqAnimationScene.h"
#include "pqApplicationCore.h"
#include "pqProgressManager.h"
#include "pqServer.h"
#include "pqServerManagerModel.h"
#include "vtkCommand.h"
#include "vtkPVProgressHandler.h"
#include "vtkSMProxy.h"
#include "vtkSMSession.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QScopedValueRollback>
#include <QWidget>
#include <QWindow>

namespace {
// A shorter update is left as ParaView has it.
constexpr int PatienceMilliseconds = 250;

bool IsEscape(const QEvent* event) {
  return event->type() == QEvent::KeyPress &&
         static_cast<const QKeyEvent*>(event)->key() == Qt::Key_Escape;
}

bool IsOnAbortButton(const QWindow* window, const QEvent* event) {
  if (event->type() != QEvent::MouseButtonPress) {
    return false;
  }
  const QPoint place = window->mapToGlobal(static_cast<const QMouseEvent*>(event)->pos());
  const QWidget* widget = QApplication::widgetAt(place);
  return widget && widget->objectName() == "AbortButton";
}

template <typename Event> std::unique_ptr<QEvent> Copy(const QEvent* event) {
#if QT_VERSION_MAJOR >= 6
  return std::unique_ptr<QEvent>(event->clone());
#else
  return std::make_unique<Event>(*static_cast<const Event*>(event));
#endif
}

// A copy of an event that must wait for the update's end, or null. Input comes to a window first,
// which passes it to its widgets.
std::unique_ptr<QEvent> CopyToHold(const QObject* receiver, const QEvent* event) {
  const bool isFocus = event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut;
  if (isFocus && receiver->isWidgetType()) {
    return Copy<QFocusEvent>(event);
  }
  switch (receiver->isWindowType() ? event->type() : QEvent::None) {
  case QEvent::MouseButtonPress:
  case QEvent::MouseButtonRelease:
  case QEvent::MouseButtonDblClick:
  case QEvent::MouseMove:
    return Copy<QMouseEvent>(event);
  case QEvent::Wheel:
    return Copy<QWheelEvent>(event);
  case QEvent::KeyPress:
  case QEvent::KeyRelease:
    return Copy<QKeyEvent>(event);
  case QEvent::Resize:
    return Copy<QResizeEvent>(event);
  case QEvent::Close:
    return Copy<QCloseEvent>(event);
  default:
    return nullptr;
  }
}

// A timer whose event is dropped fires again.
bool IsToDrop(const QEvent* event) {
  switch (event->type()) {
  case QEvent::Timer:
  case QEvent::Shortcut:
  case QEvent::ContextMenu:
  case QEvent::Drop:
  case QEvent::TouchBegin:
  case QEvent::TabletPress:
    return true;
  default:
    return false;
  }
}
} // namespace

void pqMPMStopper::startup() {
  pqApplicationCore* core = pqApplicationCore::instance();
  const pqServerManagerModel* model = core->getServerManagerModel();
  connect(model, &pqServerManagerModel::serverAdded, this, &pqMPMStopper::watchServer);
  connect(model, &pqServerManagerModel::proxyAdded, this, &pqMPMStopper::watchScene);
  for (pqServer* server : model->findItems<pqServer*>()) {
    this->watchServer(server);
  }
  for (pqProxy* scene : model->findItems<pqAnimationScene*>()) {
    this->watchScene(scene);
  }
  connect(core->getProgressManager(), &pqProgressManager::abort, this, &pqMPMStopper::stop);
}

void pqMPMStopper::shutdown() {
  this->HeldEvents.clear();
}

void pqMPMStopper::watchServer(pqServer* server) {
  for (const auto event :
       {vtkCommand::StartEvent, vtkCommand::ProgressEvent, vtkCommand::EndEvent}) {
    server->session()->GetProgressHandler()->AddObserver(event, this, &pqMPMStopper::onProgress);
  }
}

void pqMPMStopper::watchScene(pqProxy* proxy) {
  if (qobject_cast<pqAnimationScene*>(proxy)) {
    vtkObject* player = vtkObject::SafeDownCast(proxy->getProxy()->GetClientSideObject());
    player->AddObserver(vtkCommand::StartEvent, this, &pqMPMStopper::onPlay);
    player->AddObserver(vtkCommand::EndEvent, this, &pqMPMStopper::onPlay);
  }
}

void pqMPMStopper::onPlay(vtkObject*, unsigned long event, void*) {
  this->Playing = event == vtkCommand::StartEvent;
  this->setSimulating(nullptr);
}

void pqMPMStopper::onProgress(vtkObject* handler, unsigned long event, void*) {
  auto* progress = vtkPVProgressHandler::SafeDownCast(handler);
  if (this->TakingEvents) {
    return;
  }
  if (event == vtkCommand::StartEvent) {
    this->SinceUpdateBegan.start();
  } else if (event == vtkCommand::EndEvent) {
    for (auto& [receiver, held] : std::exchange(this->HeldEvents, {})) {
      if (receiver) {
        QCoreApplication::postEvent(receiver, held.release());
      }
    }
    this->setSimulating(this->Playing ? this->Simulating.Get() : nullptr);
  } else if (QString(progress->GetLastProgressText()).startsWith(vtkMPMAlgorithm::ProgressPrefix)) {
    this->setSimulating(vtkSMSession::SafeDownCast(progress->GetSession()));
    if (this->SinceUpdateBegan.hasExpired(PatienceMilliseconds)) {
      this->takeEvents();
    }
  }
}

void pqMPMStopper::setSimulating(vtkSMSession* session) {
  if (session == this->Simulating) {
    return;
  }
  this->Simulating = session;
  pqApplicationCore::instance()->getProgressManager()->setEnableAbort(session != nullptr);
  // The filter that is installed last comes first, and ParaView's own drops keys and clicks.
  if (session) {
    qApp->installEventFilter(this);
  } else {
    qApp->removeEventFilter(this);
  }
}

void pqMPMStopper::takeEvents() {
  const QScopedValueRollback<bool> taking(this->TakingEvents, true);
  QCoreApplication::processEvents(QEventLoop::ExcludeSocketNotifiers);
}

void pqMPMStopper::stop() {
  if (this->Simulating) {
    vtkSMMPMStop::Request(this->Simulating);
  }
}

bool pqMPMStopper::eventFilter(QObject* receiver, QEvent* event) {
  // A key that is claimed here comes as a key, and not as a shortcut.
  if (event->type() == QEvent::ShortcutOverride &&
      (this->TakingEvents || static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape)) {
    event->accept();
    return true;
  }
  const auto* window = qobject_cast<QWindow*>(receiver);
  if (window && (IsEscape(event) || IsOnAbortButton(window, event))) {
    this->stop();
    return true;
  }
  if (!this->TakingEvents) {
    return false;
  }
  std::unique_ptr<QEvent> copy = CopyToHold(receiver, event);
  if (!copy) {
    return IsToDrop(event);
  }
  if (event->type() == QEvent::Close) {
    event->ignore();
    this->stop();
  }
  this->HeldEvents.emplace_back(receiver, std::move(copy));
  return true;
}
