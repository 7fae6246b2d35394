//! Reads hexadecimal digits. The fuzz target includes this file, so it uses only `std`.

/// The bytes of exactly 64 of them.
pub fn bytes(text: &str) -> Option<[u8; 32]> {
    let digits: Option<Vec<_>> = text.chars().map(|it| it.to_digit(16)).collect();
    let digits = digits.filter(|it| it.len() == 64)?;
    Some(std::array::from_fn(|at| {
        (16 * digits[2 * at] + digits[2 * at + 1]) as u8
    }))
}
