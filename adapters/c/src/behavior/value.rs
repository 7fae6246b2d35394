//! What a blackboard or a parameter holds.

use std::borrow::Cow;

use sinew_behavior::{FromValue, Value};
use sinew_math::DVec3;

use crate::boundary::pointers::utf8;
use crate::prelude::*;

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewValueKind {
    /// Nothing is there. When asking for a value, it means whatever is.
    None,
    Bool,
    Integer,
    Number,
    Vector,
    Entity,
    Text,
}
choices!(SinewValueKind {
    None,
    Bool,
    Integer,
    Number,
    Vector,
    Entity,
    Text
});

/// Only the field that `kind` names counts. A text that is read holds until its blackboard's owner next changes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewValue {
    pub kind: MaybeUninit<SinewValueKind>,
    pub boolean: bool,
    pub integer: i64,
    pub number: f64,
    pub vector: SinewDVec3,
    pub entity: u64,
    pub text: SinewText,
    pub reserved: [u32; 4],
}

impl SinewValue {
    fn blank(kind: SinewValueKind) -> Self {
        Self {
            kind: MaybeUninit::new(kind),
            boolean: false,
            integer: 0,
            number: 0.0,
            vector: SinewDVec3::default(),
            entity: 0,
            text: SinewText::default(),
            reserved: Reserved::NEW,
        }
    }

    #[expect(
        clippy::needless_pass_by_value,
        reason = "every caller has just made it"
    )]
    fn new(value: Option<Value<'_>>) -> Self {
        use SinewValueKind as Kind;
        match value {
            Some(Value::Bool(boolean)) => Self {
                boolean,
                ..Self::blank(Kind::Bool)
            },
            Some(Value::Integer(integer)) => Self {
                integer,
                ..Self::blank(Kind::Integer)
            },
            Some(Value::Number(number)) => Self {
                number,
                ..Self::blank(Kind::Number)
            },
            Some(Value::Vector(vector)) => Self {
                vector: DVec3::from(vector).into(),
                ..Self::blank(Kind::Vector)
            },
            Some(Value::Entity(entity)) => Self {
                entity,
                ..Self::blank(Kind::Entity)
            },
            Some(Value::Text(Cow::Borrowed(text))) => Self {
                text: text.into(),
                ..Self::blank(Kind::Text)
            },
            _ => Self::blank(Kind::None),
        }
    }

    /// A text is copied, since it may have been lent by the very blackboard that it is written to.
    pub(super) fn value(&self) -> Result<Value<'static>> {
        self.reserved.check::<Self>()?;
        Ok(match SinewValueKind::check(self.kind)? {
            SinewValueKind::None => return Err(invalid("the value is of no kind")),
            SinewValueKind::Bool => self.boolean.into(),
            SinewValueKind::Integer => self.integer.into(),
            SinewValueKind::Number => self.number.into(),
            SinewValueKind::Vector => DVec3::from(self.vector).into(),
            SinewValueKind::Entity => Value::Entity(self.entity),
            SinewValueKind::Text => utf8(slice(self.text.bytes.cast(), self.text.size)?)?
                .to_owned()
                .into(),
        })
    }
}

/// Where a value can be read as any type that it fits.
pub(super) trait Source<'a> {
    fn get<T: FromValue<'a>>(&self) -> Option<T>;

    fn read(&self, kind: MaybeUninit<SinewValueKind>) -> Result<SinewValue> {
        Ok(SinewValue::new(match SinewValueKind::check(kind)? {
            SinewValueKind::None => self.get(),
            SinewValueKind::Bool => self.get().map(Value::Bool),
            SinewValueKind::Integer => self.get().map(Value::Integer),
            SinewValueKind::Number => self.get().map(Value::Number),
            SinewValueKind::Vector => self.get().map(Value::Vector),
            SinewValueKind::Entity => self.get().map(Value::Entity),
            SinewValueKind::Text => self.get::<&str>().map(Value::from),
        }))
    }
}

impl<'a> Source<'a> for Option<Value<'a>> {
    fn get<T: FromValue<'a>>(&self) -> Option<T> {
        self.clone().and_then(T::from_value)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_bool_value(boolean: bool) -> SinewValue {
    SinewValue::new(Some(boolean.into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_integer_value(integer: i64) -> SinewValue {
    SinewValue::new(Some(integer.into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_number_value(number: f64) -> SinewValue {
    SinewValue::new(Some(number.into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_vector_value(vector: SinewDVec3) -> SinewValue {
    SinewValue::new(Some(DVec3::from(vector).into()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_entity_value(entity: u64) -> SinewValue {
    SinewValue::new(Some(Value::Entity(entity)))
}

/// It points to the text, which must outlive the calls that are given it. NULL or bad UTF-8 gives no value.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_text_value(string: *const c_char) -> SinewValue {
    SinewValue::new(text(string).ok().map(Value::from))
}
