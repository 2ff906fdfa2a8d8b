//! Leaving the processor to anything else that wants it.

/// Lowers the priority of this thread, and of those that it starts. A refusal costs only courtesy.
pub fn lower() {
    #[cfg(unix)]
    // SAFETY: the call touches no memory of ours.
    unsafe {
        libc::setpriority(libc::PRIO_PROCESS, 0, 19);
    }
    #[cfg(windows)]
    // SAFETY: likewise, and a process's own handle is always valid.
    unsafe {
        use windows_sys::Win32::System::Threading::{
            GetCurrentProcess, IDLE_PRIORITY_CLASS, SetPriorityClass,
        };
        SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS);
    }
}
