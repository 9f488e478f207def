//! A process group for a child, so that the child and its own children end together.

use std::io;
use std::process::Command;

/// The group is led by a shell that kills it when its input closes. The system closes that input
/// however the harness ends, even by `kill -9`. A group of its own also keeps Ctrl-C from looking
/// like the engine's crash.
#[cfg(unix)]
pub struct ProcessGroup(Option<std::process::Child>);

#[cfg(unix)]
impl ProcessGroup {
    /// Makes a group, in which `command` will start.
    pub fn around(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        // What is sent to the whole group, as when the child reads the terminal, must not stop it.
        const GUARDIAN: &str = "trap '' TTIN TTOU TSTP HUP INT TERM; read _; kill -s KILL 0";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", GUARDIAN]).process_group(0);
        let guardian =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(guardian.id().cast_signed());
        Ok(Self(Some(guardian)))
    }

    /// Whether a signal has stopped the child.
    pub fn is_stopped(&self) -> bool {
        use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
        let peek = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        self.0.as_ref().is_some_and(|guardian| {
            matches!(waitid(WaitId::Pgid(Some(Pid::from_child(guardian))), peek), Ok(Some(_)))
        })
    }

    /// Kills the group from outside, which works on a stopped one too.
    pub fn kill(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        if let Some(mut guardian) = self.0.take() {
            // Until the guardian has been waited for, its number cannot be another group's.
            let _ = kill_process_group(Pid::from_child(&guardian), Signal::KILL);
            let _ = guardian.wait();
        }
    }
}

/// Elsewhere only the child itself is ended.
#[cfg(not(unix))]
pub struct ProcessGroup;

#[cfg(not(unix))]
impl ProcessGroup {
    pub fn around(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn is_stopped(&self) -> bool {
        false
    }

    pub fn kill(&mut self) {}
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}
