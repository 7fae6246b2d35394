//! Status codes, the message that goes with them, and the guard that keeps panics out of C.

use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::{self, Display, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The release that this header is of, as `major * 1000000 + minor * 1000 + patch`.
pub const SINEW_VERSION: u32 = 1000;

/// How a call went. Later releases may add errors.
/// cbindgen:rename-all=ScreamingSnakeCase
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "they are C's names")]
pub enum SinewStatus {
    SinewOk,
    /// A pointer that is needed is null.
    SinewNullPointer,
    /// A value is NaN, out of range, no member of its enum, the name of nothing, or an object of another type.
    SinewInvalid,
    /// What an id named has been removed, or an object has been destroyed; or it never was.
    SinewStaleId,
    /// The list is longer than the buffer, which has its first items.
    SinewShortBuffer,
    /// Another call is using the object: on another thread, or round this callback.
    SinewBusy,
    /// The bytes are not such a file, are damaged, or come from a later release.
    SinewBadFile,
    /// A queue or a table has no room now.
    SinewFull,
    /// The operating system refused.
    SinewSystemError,
    /// A fault in Sinew. An object that was being changed gives this from now on, and can be destroyed.
    SinewPanic,
}

/// An error whose message has been kept.
#[derive(Debug)]
pub(crate) struct Failure(SinewStatus);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

const MESSAGE_BYTES: usize = 1024;

thread_local! {
    /// It has no destructor and is not on the heap, so an error allocates nothing.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// Whole characters, for as long as there is room for a zero after them.
struct Message {
    bytes: [u8; MESSAGE_BYTES],
    length: usize,
}

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            let character = if character == '\0' { ' ' } else { character };
            let end = self.length + character.len_utf8();
            if end >= MESSAGE_BYTES {
                return Err(fmt::Error);
            }
            character.encode_utf8(&mut self.bytes[self.length..end]);
            self.length = end;
        }
        Ok(())
    }
}

/// Keeps a message for [`sinew_last_error`].
#[cold]
pub(crate) fn fail(status: SinewStatus, cause: impl Display) -> Failure {
    let mut message = Message {
        bytes: [0; MESSAGE_BYTES],
        length: 0,
    };
    // It fails only by being cut short.
    let _ = write!(message, "{cause}");
    MESSAGE.set(message.bytes);
    Failure(status)
}

pub(crate) fn invalid(cause: impl Display) -> Failure {
    fail(SinewStatus::SinewInvalid, cause)
}

/// Runs the body of an exported function.
pub(crate) fn run(call: impl FnOnce() -> Result) -> SinewStatus {
    // What a panic leaves half changed is behind a lock, which it poisons.
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => SinewStatus::SinewOk,
        Ok(Err(Failure(status))) => status,
        Err(panic) => panicked(&*panic),
    }
}

fn panicked(panic: &dyn std::any::Any) -> SinewStatus {
    let cause = (panic.downcast_ref::<&str>().copied())
        .or_else(|| panic.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("no cause was given");
    let message = format_args!("a fault in Sinew: {cause}");
    fail(SinewStatus::SinewPanic, message).0
}

/// The library's `SINEW_VERSION`. It serves any program whose own is no greater.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_version() -> u32 {
    SINEW_VERSION
}

/// Why this thread's last failed call did. It is never null, and holds until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}
