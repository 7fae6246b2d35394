//! The fields of the host's structs, and their bytes as `sinew-replicate` takes them.

use bytemuck::Pod;
use sinew_math::{DVec3, Rotation, Vec3};
use sinew_replicate::{Field, Fields, NetId, Text, Value};

use crate::prelude::*;

/// Names an entity, on the server and on every client.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewNetId {
    pub bits: u64,
}
ids!(SinewNetId: NetId);

#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum SinewFieldType {
    Bool,
    Uint8,
    Uint16,
    Uint32,
    Int8,
    Int16,
    Int32,
    /// A `SinewNetId`, which may be zero.
    NetId,
    Float,
    Double,
    Vec3,
    Dvec3,
    Rotation,
    /// An array of `char`, with a zero at the end of its text. It is cut where it is not UTF-8.
    Text,
}
choices!(SinewFieldType {
    Bool,
    Uint8,
    Uint16,
    Uint32,
    Int8,
    Int16,
    Int32,
    NetId,
    Float,
    Double,
    Vec3,
    Dvec3,
    Rotation,
    Text
});

/// One field of a struct of yours, and how it is sent. Start from `sinew_exact_field` or the like.
#[repr(C)]
pub struct SinewFieldDef {
    pub name: *const c_char,
    pub kind: MaybeUninit<SinewFieldType>,
    /// Its `offsetof`.
    pub offset: usize,
    /// The length of its array: 1. That of a text is a power of two, from 8 to 1,024.
    pub count: usize,
    /// Whether an integer is held from `min` to `max`.
    pub has_range: bool,
    pub min: i64,
    pub max: i64,
    /// A real number is rounded to a multiple of `step`, and held within `limit` of zero.
    pub step: f64,
    pub limit: f64,
    /// Of each of a rotation's three parts.
    pub bits: u32,
    /// How many more bits a client gets if it predicts the entity.
    pub finer_bits: u32,
    /// Who alone gets it.
    pub owner_only: bool,
    pub predicted_only: bool,
    /// Whether it is not interpolated.
    pub stepped: bool,
    /// Whether it seldom changes, and so costs nothing in a delta.
    pub constant: bool,
    /// Whether this vector is where the entity is.
    pub locates: bool,
    /// How wrong a prediction may be. If it is negative, that is about two steps.
    pub tolerance: f64,
    /// A greater change is a teleport: `INFINITY`.
    pub jump: f64,
    pub reserved: [u64; 8],
}

/// One value of a host's struct: a field, or an element of one.
#[derive(PartialEq)]
pub(super) struct Member {
    name: String,
    kind: SinewFieldType,
    pub(super) offset: usize,
    pub(super) size: usize,
    field: Field,
}

impl SinewFieldDef {
    fn new(name: *const c_char, kind: MaybeUninit<SinewFieldType>, offset: usize) -> Self {
        Self {
            name,
            kind,
            offset,
            count: 1,
            has_range: false,
            min: 0,
            max: 0,
            step: 0.0,
            limit: 0.0,
            bits: 0,
            finer_bits: 0,
            owner_only: false,
            predicted_only: false,
            stepped: false,
            constant: false,
            locates: false,
            tolerance: -1.0,
            jump: f64::INFINITY,
            reserved: FRESH,
        }
    }

    fn field(&self, kind: SinewFieldType) -> Field {
        use SinewFieldType as Type;
        let mut field = match kind {
            Type::Float | Type::Double | Type::Vec3 | Type::Dvec3 => {
                Field::real(self.step, self.limit)
            }
            Type::Rotation => Field::rotation(self.bits),
            _ if self.has_range => Field::range(self.min, self.max),
            _ => Field::exact(),
        };
        let flags: [(_, fn(_) -> _); 5] = [
            (self.owner_only, Field::owner_only),
            (self.predicted_only, Field::predicted_only),
            (self.stepped, Field::stepped),
            (self.constant, Field::constant),
            (self.locates, Field::locates),
        ];
        for (_, set) in flags.into_iter().filter(|flag| flag.0) {
            field = set(field);
        }
        if !self.tolerance.is_sign_negative() {
            field = field.with_tolerance(self.tolerance);
        }
        field
            .finer_when_predicted(self.finer_bits)
            .with_jump(self.jump)
    }

    /// Checks that it lies within a struct of `struct_size` bytes.
    pub(super) fn members(&self, struct_size: usize) -> Result<impl Iterator<Item = Member>> {
        use SinewFieldType as Type;
        self.reserved.check::<Self>()?;
        let (name, kind) = (text(self.name)?, Type::check(self.kind)?);
        let refuse = |cause| Err(invalid(format_args!("the field {name:?} {cause}")));
        let (size, count) = match kind {
            Type::Bool | Type::Uint8 | Type::Int8 => (1, self.count),
            Type::Uint16 | Type::Int16 => (2, self.count),
            Type::Uint32 | Type::Int32 | Type::Float => (4, self.count),
            Type::NetId | Type::Double => (8, self.count),
            Type::Vec3 => (12, self.count),
            Type::Rotation => (16, self.count),
            Type::Dvec3 => (24, self.count),
            Type::Text if self.count.is_power_of_two() && (8..=1024).contains(&self.count) => {
                (self.count, 1)
            }
            Type::Text => return refuse("must be of 8 to 1,024 characters, in a power of two"),
        };
        if !(1..=512).contains(&count) {
            return refuse("must have a count from 1 to 512");
        } else if self.offset.saturating_add(size * count) > struct_size {
            return refuse("does not lie within its struct");
        }
        let (field, start) = (self.field(kind), self.offset);
        Ok((0..count).map(move |index| Member {
            name: name.into(),
            kind,
            offset: start + index * size,
            size,
            field,
        }))
    }
}

impl Member {
    /// Copies it from the host's struct over zeros. What follows a text's end may be uninitialised.
    pub(super) fn gather(&self, value: *const c_void, bytes: &mut [u8]) -> Result {
        let start = value.cast::<u8>().wrapping_add(self.offset);
        if self.kind != SinewFieldType::Text {
            bytes.copy_from_slice(slice(start, self.size)?);
            return Ok(());
        }
        for (index, byte) in bytes.iter_mut().enumerate() {
            *byte = *get(start.wrapping_add(index))?;
            if *byte == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Shows its bytes to `fields` as the value that they are, and takes back what that becomes.
    pub(super) fn visit(&'static self, bytes: &mut [u8], fields: &mut impl Fields) {
        use SinewFieldType as Type;
        match self.kind {
            Type::Bool => self.convert(bytes, fields, |raw: u8| raw != 0, u8::from),
            Type::Uint8 => self.plain::<u8>(bytes, fields),
            Type::Uint16 => self.plain::<u16>(bytes, fields),
            Type::Uint32 => self.plain::<u32>(bytes, fields),
            Type::Int8 => self.plain::<i8>(bytes, fields),
            Type::Int16 => self.plain::<i16>(bytes, fields),
            Type::Int32 => self.plain::<i32>(bytes, fields),
            Type::NetId => self.convert(
                bytes,
                fields,
                |bits| (bits != 0).then(|| SinewNetId { bits }.id()),
                |id| id.to_c().bits,
            ),
            Type::Float => self.plain::<f32>(bytes, fields),
            Type::Double => self.plain::<f64>(bytes, fields),
            Type::Vec3 => self.plain::<Vec3>(bytes, fields),
            Type::Dvec3 => self.plain::<DVec3>(bytes, fields),
            Type::Rotation => self.plain::<Rotation>(bytes, fields),
            Type::Text => match self.size {
                8 => self.text::<8>(bytes, fields),
                16 => self.text::<16>(bytes, fields),
                32 => self.text::<32>(bytes, fields),
                64 => self.text::<64>(bytes, fields),
                128 => self.text::<128>(bytes, fields),
                256 => self.text::<256>(bytes, fields),
                512 => self.text::<512>(bytes, fields),
                _ => self.text::<1024>(bytes, fields),
            },
        }
    }

    fn plain<V: Pod + Value>(&'static self, bytes: &mut [u8], fields: &mut impl Fields) {
        self.convert(bytes, fields, |value: V| value, |value| value);
    }

    fn convert<R: Pod, V: Value>(
        &'static self,
        bytes: &mut [u8],
        fields: &mut impl Fields,
        from_raw: fn(R) -> V,
        to_raw: fn(V) -> R,
    ) {
        let mut value = from_raw(bytemuck::pod_read_unaligned(bytes));
        fields.add(&self.name, &mut value, self.field);
        bytes.copy_from_slice(bytemuck::bytes_of(&to_raw(value)));
    }

    fn text<const N: usize>(&'static self, bytes: &mut [u8], fields: &mut impl Fields) {
        let end = bytes.iter().position(|byte| *byte == 0).unwrap_or(N);
        let valid = bytes[..end]
            .utf8_chunks()
            .next()
            .map_or("", |chunk| chunk.valid());
        let mut value = Text::<N>::try_from(valid).unwrap_or_default();
        fields.add(&self.name, &mut value, self.field);
        // A peer can send a text that leaves no room for its zero.
        let end = value.floor_char_boundary(N - 1);
        bytes.fill(0);
        bytes[..end].copy_from_slice(&value.as_bytes()[..end]);
    }
}

/// A `bool`, an integer or an entity, which is sent as it is.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_exact_field(
    name: *const c_char,
    kind: MaybeUninit<SinewFieldType>,
    offset: usize,
) -> SinewFieldDef {
    SinewFieldDef::new(name, kind, offset)
}

/// An integer, which is held from `min` to `max`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_range_field(
    name: *const c_char,
    kind: MaybeUninit<SinewFieldType>,
    offset: usize,
    min: i64,
    max: i64,
) -> SinewFieldDef {
    SinewFieldDef {
        has_range: true,
        min,
        max,
        ..SinewFieldDef::new(name, kind, offset)
    }
}

/// A number or a vector, in multiples of `step` up to `limit` either way.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_real_field(
    name: *const c_char,
    kind: MaybeUninit<SinewFieldType>,
    offset: usize,
    step: f64,
    limit: f64,
) -> SinewFieldDef {
    SinewFieldDef {
        step,
        limit,
        ..SinewFieldDef::new(name, kind, offset)
    }
}

/// A rotation, in three times `bits` and two.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_rotation_field(
    name: *const c_char,
    offset: usize,
    bits: u32,
) -> SinewFieldDef {
    SinewFieldDef {
        bits,
        ..SinewFieldDef::new(name, MaybeUninit::new(SinewFieldType::Rotation), offset)
    }
}

/// An array of `size` characters.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_text_field(
    name: *const c_char,
    offset: usize,
    size: usize,
) -> SinewFieldDef {
    SinewFieldDef {
        count: size,
        ..SinewFieldDef::new(name, MaybeUninit::new(SinewFieldType::Text), offset)
    }
}
