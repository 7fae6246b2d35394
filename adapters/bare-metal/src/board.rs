//! All that Sinew needs of a board: a heap. Output and the exit code go to the emulator by semihosting.

use cortex_m as _;
use embedded_alloc::LlffHeap;
use semihosting::{eprintln, println, process};

const HEAP_BYTES: usize = 128 * 1024;

#[global_allocator]
static HEAP: LlffHeap = LlffHeap::empty();

#[cortex_m_rt::entry]
fn main() -> ! {
    #[expect(unsafe_code, reason = "the heap is given its memory")]
    // SAFETY: this runs once, before anything is allocated.
    unsafe {
        embedded_alloc::init!(HEAP, HEAP_BYTES);
    }
    match crate::scene::run() {
        Ok(report) => {
            println!("{report}");
            process::exit(0)
        }
        Err(error) => {
            eprintln!("error: {error}");
            process::exit(1)
        }
    }
}
