//! On Windows, a family is a job object, which also dies with us.

use std::{
    io,
    os::windows::{
        io::{AsRawHandle, FromRawHandle, OwnedHandle},
        process::CommandExt,
    },
    process::{Child, Command},
    ptr,
};

use windows_sys::Win32::{
    Foundation::HANDLE,
    System::{JobObjects::*, ProcessStatus::*, Threading::*},
};

// Undocumented, but the only calls that pause a whole process, and the ones Gomocup's judge uses.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtSuspendProcess(process: HANDLE) -> i32;
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct Family {
    job: OwnedHandle,
}

pub fn spawn(command: &mut Command, cores: &[usize]) -> io::Result<(Child, Family)> {
    // SAFETY: null asks for the defaults, and the handle that comes back is ours.
    let job = unsafe { own(CreateJobObjectW(ptr::null(), ptr::null())) }?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    // Born suspended, so that it has no children before it is in the job.
    let mut child = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
    let (handle, process) = (job.as_raw_handle(), child.as_raw_handle());
    let mask = cores.iter().fold(0, |mask, core| mask | 1 << core);
    // SAFETY: both handles are open, and the structure is the one that its class names.
    let is_running = unsafe {
        SetInformationJobObject(
            handle,
            JobObjectExtendedLimitInformation,
            ptr::from_ref(&limits).cast(),
            size_of_val(&limits) as u32,
        ) != 0
            && AssignProcessToJobObject(handle, process) != 0
            && (mask == 0 || SetProcessAffinityMask(process, mask) != 0)
            && NtResumeProcess(process) >= 0
    };
    if !is_running {
        let error = io::Error::last_os_error();
        child.kill()?;
        return Err(error);
    }
    Ok((child, Family { job }))
}

impl Family {
    pub fn set_suspended(&self, suspended: bool) {
        let switch = if suspended { NtSuspendProcess } else { NtResumeProcess };
        for member in self.members() {
            // SAFETY: the handle is open.
            unsafe { switch(member.as_raw_handle()) };
        }
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    pub fn memory(&self) -> u64 {
        let private_bytes = |member: OwnedHandle| {
            let mut counters = PROCESS_MEMORY_COUNTERS_EX2::default();
            // Before Windows 10 22H2 there is only the shorter structure, without the private working set.
            for size in [size_of::<PROCESS_MEMORY_COUNTERS_EX>(), size_of_val(&counters)] {
                let start = ptr::from_mut(&mut counters).cast();
                // SAFETY: the handle is open, and the structure has at least the size that the call is given.
                unsafe { K32GetProcessMemoryInfo(member.as_raw_handle(), start, size as u32) };
            }
            match counters.PrivateWorkingSetSize {
                0 => counters.WorkingSetSize.min(counters.PrivateUsage) as u64,
                bytes => bytes as u64,
            }
        };
        self.members().map(private_bytes).sum()
    }

    fn members(&self) -> impl Iterator<Item = OwnedHandle> {
        /// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one.
        #[repr(C)]
        struct List {
            assigned: u32,
            listed: u32,
            ids: [usize; 128],
        }
        let mut list = List { assigned: 0, listed: 0, ids: [0; _] };
        let (job, size) = (self.job.as_raw_handle(), size_of_val(&list) as u32);
        // SAFETY: the handle is open, and the call is given the structure's true size.
        unsafe {
            QueryInformationJobObject(
                job,
                JobObjectBasicProcessIdList,
                ptr::from_mut(&mut list).cast(),
                size,
                ptr::null_mut(),
            )
        };
        let access = PROCESS_SUSPEND_RESUME | PROCESS_QUERY_INFORMATION | PROCESS_VM_READ;
        // SAFETY: the handle that comes back is ours.
        let open = move |id| unsafe { own(OpenProcess(access, 0, id as u32)) }.ok();
        list.ids.into_iter().take(list.listed as usize).filter_map(open)
    }
}

/// # Safety
///
/// The handle must be null, or open and ours to close.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// The cores that engines can be pinned to.
pub fn usable_cores() -> Vec<usize> {
    let (mut ours, mut system) = (0, 0);
    // SAFETY: our own handle is always valid, and both masks are ours to write.
    unsafe { GetProcessAffinityMask(GetCurrentProcess(), &mut ours, &mut system) };
    (0..usize::BITS as usize).filter(|core| ours >> core & 1 != 0).collect()
}
