//! Asking the processor for memory before it is needed.

const CACHE_LINE: usize = 64;

/// Starts to load the cache line at `address`, which need not be valid. Stable Rust offers this
/// only on x86, so elsewhere it does nothing.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch neither faults nor changes anything.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
}

/// Starts to load every cache line of `items`.
#[inline(always)]
pub(super) fn prefetch_all<T>(items: &[T]) {
    if items.is_empty() {
        return;
    }
    let first = items.as_ptr().cast::<u8>();
    let lines = (first.addr() % CACHE_LINE + size_of_val(items)).div_ceil(CACHE_LINE);
    (0..lines).for_each(|line| prefetch(first.wrapping_add(line * CACHE_LINE)));
}
