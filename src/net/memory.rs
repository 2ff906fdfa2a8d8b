//! Hints about tables that are read at random. They change no result.

/// Asks for the cache line that holds an address, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it reads nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// Asks for huge pages under memory that is still untouched.
pub fn prefer_huge_pages<T>(_memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = _memory.as_mut_ptr().cast::<u8>();
        let skip = start.addr().wrapping_neg() % HUGE_PAGE;
        let length = size_of_val(_memory).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range is empty or inside the slice, and the advice changes no contents.
        unsafe { libc::madvise(start.wrapping_add(skip).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

/// An empty list with room for `count` items, on huge pages if they can be had.
pub fn roomy<T>(count: usize) -> Vec<T> {
    let mut list = Vec::with_capacity(count);
    prefer_huge_pages(list.spare_capacity_mut());
    list
}
