//! Reads single elements of an accessor, whose bounds are checked once, when it is opened.

use std::borrow::Cow;

use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked::Valid;
use sinew_math::DVec3;

use super::document::{Document, entry};
use crate::Cause;

/// Elements at equal steps through a slice.
#[derive(Clone, Copy)]
struct Run<'a> {
    bytes: &'a [u8],
    stride: usize,
    count: usize,
}

impl<'a> Run<'a> {
    /// The bytes from the start of an element onward.
    fn at(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..]
    }
}

/// The elements that replace others: their places, in rising order, and their values.
struct Sparse<'a> {
    places: Run<'a>,
    place_type: ComponentType,
    values: Run<'a>,
}

/// An open accessor.
pub(super) struct Elements<'a> {
    dense: Run<'a>,
    sparse: Option<Sparse<'a>>,
    component: ComponentType,
    normalized: bool,
}

impl<'a> Elements<'a> {
    /// Opens an accessor of positions (`Vec3`) or of indices (`Scalar`).
    pub(super) fn open(
        document: &Document,
        buffers: &'a [Cow<'_, [u8]>],
        index: usize,
        shape: Type,
    ) -> Result<Self, Cause> {
        let accessor = entry(&document.accessors, "accessor", index)?;
        let Valid(component) = accessor.component_type else {
            return Err(Cause::malformed("its `componentType` is unknown"));
        };
        let component = component.0;
        let is_unsigned = matches!(
            component,
            ComponentType::U8 | ComponentType::U16 | ComponentType::U32
        );
        if accessor.type_ != Valid(shape) || (shape == Type::Scalar && !is_unsigned) {
            return Err(Cause::malformed(
                "positions must be VEC3, and indices unsigned SCALAR",
            ));
        }
        let size = component.size() * shape.multiplicity();
        let run = |view, offset, count, size| run(document, buffers, view, offset, count, size);

        let count = accessor.count.0;
        let dense = match (accessor.buffer_view, &accessor.sparse) {
            (Some(view), _) => {
                let offset = accessor.byte_offset.unwrap_or_default().0;
                run(view.value(), offset, count, size)?
            }
            (None, Some(_)) => Run {
                bytes: &[0; 12],
                stride: 0,
                count: usize::try_from(count).unwrap_or(usize::MAX),
            },
            (None, None) => return Err(Cause::malformed("it has no `bufferView`")),
        };
        let sparse = accessor.sparse.as_ref().map(|sparse| {
            let (places, values, count) = (&sparse.indices, &sparse.values, sparse.count.0);
            let Valid(place_type) = places.component_type else {
                return Err(Cause::malformed("its sparse `componentType` is unknown"));
            };
            let place_type = place_type.0;
            let (view, offset) = (places.buffer_view.value(), places.byte_offset.0);
            Ok(Sparse {
                places: run(view, offset, count, place_type.size())?,
                place_type,
                values: run(
                    values.buffer_view.value(),
                    values.byte_offset.0,
                    count,
                    size,
                )?,
            })
        });
        Ok(Self {
            dense,
            sparse: sparse.transpose()?,
            component,
            normalized: accessor.normalized,
        })
    }

    pub(super) fn count(&self) -> usize {
        self.dense.count
    }

    /// The index at a place below [`count`](Self::count).
    pub(super) fn index(&self, place: usize) -> u32 {
        number(self.element(place), self.component) as u32
    }

    /// The position at a place below [`count`](Self::count).
    pub(super) fn position(&self, place: usize) -> DVec3 {
        let (bytes, size) = (self.element(place), self.component.size());
        let raw = DVec3::from([0, 1, 2].map(|axis| number(&bytes[axis * size..], self.component)));
        let full_scale = match self.component {
            ComponentType::I8 if self.normalized => 127.0,
            ComponentType::U8 if self.normalized => 255.0,
            ComponentType::I16 if self.normalized => 32_767.0,
            ComponentType::U16 if self.normalized => 65_535.0,
            _ => return raw,
        };
        (raw / full_scale).max(DVec3::NEG_ONE)
    }

    fn element(&self, place: usize) -> &[u8] {
        if let Some(sparse) = &self.sparse {
            let (mut low, mut high) = (0, sparse.places.count);
            while low < high {
                let middle = low.midpoint(high);
                let found = number(sparse.places.at(middle), sparse.place_type) as usize;
                match found.cmp(&place) {
                    std::cmp::Ordering::Less => low = middle + 1,
                    std::cmp::Ordering::Equal => return sparse.values.at(middle),
                    std::cmp::Ordering::Greater => high = middle,
                }
            }
        }
        self.dense.at(place)
    }
}

/// `count` elements of `size` bytes, from `offset` within a view.
fn run<'a>(
    document: &Document,
    buffers: &'a [Cow<'_, [u8]>],
    view_index: usize,
    offset: u64,
    count: u64,
    size: usize,
) -> Result<Run<'a>, Cause> {
    let view = entry(&document.buffer_views, "buffer view", view_index)?;
    let buffer = entry(buffers, "buffer", view.buffer.value())?;
    let start = view.byte_offset.unwrap_or_default().0;
    let bytes = part(buffer, start, view.byte_length.0).ok_or_else(|| {
        Cause::Malformed(format!(
            "buffer view {view_index} reaches past the end of buffer {}, which has {} bytes",
            view.buffer,
            buffer.len()
        ))
    })?;
    let stride = match view.byte_stride.map(|stride| stride.0) {
        None | Some(0) => size,
        Some(stride) if stride >= size => stride,
        Some(_) => {
            return Err(Cause::malformed(
                "its elements are longer than `byteStride`",
            ));
        }
    };
    let length = count.checked_sub(1).map_or(0, |steps| {
        (steps.saturating_mul(stride as u64)).saturating_add(size as u64)
    });
    let bytes = part(bytes, offset, length).ok_or_else(|| {
        Cause::Malformed(format!(
            "it reaches past the end of buffer view {view_index}"
        ))
    })?;
    Ok(Run {
        bytes,
        stride,
        count: count as usize,
    })
}

fn part(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    let rest = bytes.get(usize::try_from(start).ok()?..)?;
    rest.get(..usize::try_from(length).ok()?)
}

/// The number at the start of `bytes`. An `f64` holds every type exactly.
fn number(bytes: &[u8], component: ComponentType) -> f64 {
    let two = || [bytes[0], bytes[1]];
    let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
    match component {
        ComponentType::I8 => bytes[0].cast_signed().into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes(two()).into(),
        ComponentType::U16 => u16::from_le_bytes(two()).into(),
        ComponentType::U32 => u32::from_le_bytes(four()).into(),
        ComponentType::F32 => f32::from_le_bytes(four()).into(),
    }
}
