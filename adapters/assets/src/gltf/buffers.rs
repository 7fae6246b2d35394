//! Fetches the buffers that geometry uses: embedded, in a GLB's chunk, or in other files.

use std::borrow::Cow;
use std::path::Path;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::document::{Document, entry};
use crate::loader::Load;
use crate::text::quote;
use crate::{Cause, Error};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Each buffer's bytes. One that no accessor in `used` reads is left empty, and may be missing.
pub(super) fn fetch<'a>(
    load: &mut Load<'_, '_>,
    path: &Path,
    document: &Document,
    mut chunk: Option<&'a [u8]>,
    used: impl Iterator<Item = usize>,
) -> Result<Vec<Cow<'a, [u8]>>, Error> {
    let mut is_needed = vec![false; document.buffers.len()];
    for accessor in used.filter_map(|index| document.accessors.get(index)) {
        let sparse = accessor.sparse.iter();
        let sparse = sparse.flat_map(|part| [part.indices.buffer_view, part.values.buffer_view]);
        for index in sparse.chain(accessor.buffer_view) {
            // A bad index of a view is reported where the accessor is read.
            if let Some(view) = document.buffer_views.get(index.value()) {
                entry(&is_needed, "buffer", view.buffer.value())
                    .map_err(|cause| cause.at_element(format!("bufferViews[{index}]")))?;
                is_needed[view.buffer.value()] = true;
            }
        }
    }

    let mut buffers = Vec::with_capacity(is_needed.len());
    for (index, buffer) in document.buffers.iter().enumerate() {
        // The chunk can only be the first buffer.
        let bytes = match (&buffer.uri, chunk.take()) {
            _ if !is_needed[index] => Ok(Cow::default()),
            (Some(uri), _) => read_uri(load, path, uri).map(Cow::Owned),
            (None, Some(chunk)) => Ok(Cow::Borrowed(chunk)),
            (None, None) => Err(Cause::malformed("it has no `uri`, and no GLB chunk")),
        };
        buffers.push(bytes.map_err(|cause| cause.at_element(format!("buffers[{index}]")))?);
    }
    Ok(buffers)
}

fn read_uri(load: &mut Load<'_, '_>, path: &Path, uri: &str) -> Result<Vec<u8>, Cause> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) = (data.split_once(";base64,"))
            .ok_or_else(|| Cause::malformed("its data is not marked as base64"))?;
        return (BASE64.decode(encoded))
            .map_err(|error| Cause::Malformed(format!("its data is not base64: {error}")));
    }
    if uri.contains("://") {
        let url = quote(uri);
        return Err(Cause::Unsupported(format!("a buffer at a URL ({url})")));
    }
    let name = percent_decode_str(uri).decode_utf8_lossy();
    load.referenced(path, &name, |_, _, bytes| Ok(bytes))
}
