//! Cuts an OBJ file into statements and words. It works on bytes: names may be in any encoding.

/// A cursor that gives the words of one statement at a time.
pub(super) struct Words<'a> {
    rest: &'a [u8],
    line: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self {
            rest: text,
            line: 1,
        }
    }

    /// The line of the word that was last given.
    pub(super) fn line(&self) -> usize {
        self.line
    }

    /// What is left of the line, which stays to be skipped.
    pub(super) fn rest_of_line(&self) -> &'a [u8] {
        let end = self.rest.iter().position(|byte| b"\r\n".contains(byte));
        &self.rest[..end.unwrap_or(self.rest.len())]
    }

    /// Skips the rest of the line, and tells whether another follows.
    ///
    /// A backslash does not continue what is skipped: comments and names end in Windows paths.
    pub(super) fn next_line(&mut self) -> bool {
        self.rest = match &self.rest[self.rest_of_line().len()..] {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
            [] => return false,
        };
        self.line += 1;
        true
    }

    fn skip_blanks(&mut self) {
        // Files that were joined have byte-order marks inside. Pasted ones have no-break spaces,
        // and old ones end in Ctrl-Z.
        while let [b' ' | b'\t' | 0x0b | 0x0c | 0x1a, rest @ ..]
        | [0xc2, 0xa0, rest @ ..]
        | [0xef, 0xbb, 0xbf, rest @ ..] = self.rest
        {
            self.rest = rest;
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        loop {
            self.skip_blanks();
            match self.rest {
                [] | [b'\r' | b'\n' | b'#', ..] => return None,
                [b'\\', rest @ ..] => {
                    let backslash = std::mem::replace(&mut self.rest, rest);
                    self.skip_blanks();
                    if !matches!(self.rest, [] | [b'\r' | b'\n', ..]) {
                        return Some(&backslash[..1]);
                    }
                    self.next_line();
                }
                [_, tail @ ..] => {
                    let ends = |byte: &u8| *byte <= b' ' || matches!(byte, b'#' | b'\\' | 0xc2);
                    // Microsoft's C library prints NaN as `1.#QNAN`, which must not read as 1.
                    let is_end = |pair: &[u8]| ends(&pair[1]) && pair != b".#";
                    let length = 1 + self.rest.windows(2).position(is_end).unwrap_or(tail.len());
                    let word;
                    (word, self.rest) = self.rest.split_at(length);
                    return Some(word);
                }
            }
        }
    }
}
