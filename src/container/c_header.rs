//! The C header that `dxc -Fh` and `fxc /Fh` write: a listing under `#if 0`, then an array of bytes.

use crate::{Error, Result, TextSyntax, decode_text};

/// The bytes of the array that starts as a container does.
pub(super) fn read(header: &[u8]) -> Result<Vec<u8>> {
    let text = decode_text(header, TextSyntax::Preprocessed)?;
    let mut arrays = text
        .match_indices('{')
        .map(|(brace, _)| Elements { text: &text, position: brace + 1 })
        .filter(Elements::start_a_container);
    let array = arrays.next().ok_or_else(|| {
        Error::wrong_format("this C header has no array that holds a shader container")
            .with_help("it may be truncated, or hold SPIR-V: generate it again for DXIL")
    })?;
    if let Some(second) = arrays.next() {
        return Err(Error::unsupported("the header holds more than one shader")
            .with_help("put the array of the one that you mean in a file of its own")
            .at_text(&text, second.position - 1..second.position));
    }
    array.collect()
}

/// The elements of an initializer list, from after its opening brace.
#[derive(Clone)]
struct Elements<'a> {
    text: &'a str,
    position: usize,
}

impl Elements<'_> {
    fn start_a_container(&self) -> bool {
        let mut elements = self.clone();
        b"DXBC".iter().all(|&magic| elements.next_byte() == Some(magic))
    }

    fn skip_spaces(&mut self) -> &str {
        let rest = self.text[self.position..].trim_start();
        self.position = self.text.len() - rest.len();
        rest
    }

    /// Reads a number and its comma. Where there is no byte, it stays before what there is.
    fn next_byte(&mut self) -> Option<u8> {
        let rest = self.skip_spaces();
        let length = rest.find(|next: char| !next.is_ascii_alphanumeric()).unwrap_or(rest.len());
        let byte = match rest.as_bytes() {
            [b'0', b'x' | b'X', ..] => u8::from_str_radix(&rest[2..length], 16),
            [b'0', ..] => u8::from_str_radix(&rest[..length], 8),
            _ => rest[..length].parse(),
        };
        let byte = byte.ok()?;
        self.position += length;
        self.position += usize::from(self.skip_spaces().starts_with(','));
        Some(byte)
    }
}

impl Iterator for Elements<'_> {
    type Item = Result<u8>;

    fn next(&mut self) -> Option<Result<u8>> {
        if let Some(byte) = self.next_byte() {
            return Some(Ok(byte));
        }
        let message = match self.skip_spaces().bytes().next() {
            Some(b'}') => return None,
            Some(_) => "the shader's array has something here that is no number from 0 to 255",
            None => "the header is truncated: the shader's array has no closing brace",
        };
        let error = Error::malformed(message).with_help("generate the header again");
        Some(Err(error.at_text(self.text, self.position..self.position + 1)))
    }
}
