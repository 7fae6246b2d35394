//! Takes typed values out of a node's custom properties. What is left is the host's.

use serde::de::{DeserializeOwned, value};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::spelling::is_slip;
use crate::text::quote;
use crate::{Axes, Cause, Properties, json};

/// Every property that means something on some node.
const KNOWN: &str = "body shape stand_in sensor one_way marker joint mass center_of_mass velocity \
    angular_velocity linear_damping angular_damping gravity_scale lock_position lock_rotation \
    bullet gyroscopic can_sleep user_data density material friction restitution friction_rule \
    restitution_rule tag layers mask ignores surface_velocity hooked max_hulls max_vertices to min \
    max swing length motor_speed motor_force spring_hertz spring_damping spring_target break_force \
    break_torque collide_connected";

#[derive(Default)]
pub(super) struct Extras(Map<String, Value>);

impl Extras {
    pub(super) fn new(extras: Option<&RawValue>) -> Self {
        Self(
            extras
                .and_then(|text| serde_json::from_str(text.get()).ok())
                .unwrap_or_default(),
        )
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What is left that looks meant for Sinew, as lines for the designer.
    pub(super) fn doubts(&self) -> impl Iterator<Item = String> {
        self.0.keys().filter_map(|key| {
            let known = KNOWN.split_whitespace().find(|known| is_slip(key, known))?;
            Some(if key == known {
                format!("the property `{key}` does nothing here")
            } else {
                format!("the property `{key}` is left to the host; was `{known}` meant?")
            })
        })
    }

    pub(super) fn rest(&mut self) -> Properties {
        Properties(std::mem::take(&mut self.0))
    }

    fn take<T>(
        &mut self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>, Cause> {
        debug_assert!(KNOWN.split_whitespace().any(|known| known == key));
        let value = self.0.remove(key);
        let wrong = |value: &Value| {
            let found = quote(value.to_string());
            Cause::Malformed(format!(
                "the property `{key}` must be {expected}, not {found}"
            ))
        };
        value
            .map(|it| read(&it).ok_or_else(|| wrong(&it)))
            .transpose()
    }

    pub(super) fn number(&mut self, key: &str) -> Result<Option<f32>, Cause> {
        self.take(key, "a number", |value| Some(number(value)? as f32))
    }

    pub(super) fn whole<T: TryFrom<u64>>(&mut self, key: &str) -> Result<Option<T>, Cause> {
        self.take(key, "a whole number that is not negative", |value| {
            // A new property is a float, until its type is changed.
            let float = || number(value).filter(|it| it.fract() == 0.0 && (0.0..1e15).contains(it));
            let whole = value.as_u64().or_else(|| Some(float()? as u64))?;
            whole.try_into().ok()
        })
    }

    /// Older versions of Blender have no booleans.
    pub(super) fn flag(&mut self, key: &str) -> Result<Option<bool>, Cause> {
        self.take(key, "true or false, or 1 or 0", flag)
    }

    /// From Blender's axes, which its exporter does not convert in a property.
    pub(super) fn vector(&mut self, key: &str) -> Result<Option<[f32; 3]>, Cause> {
        self.take(key, "an array of 3 numbers", |value| {
            let [x, y, z] = triple(value, |it| Some(number(it)? as f32))?;
            Some([x, z, 0.0 - y])
        })
    }

    /// From Blender's axes too.
    pub(super) fn axes(&mut self, key: &str) -> Result<Option<Axes>, Cause> {
        self.take(key, "axes such as \"xy\", or 3 booleans", |value| {
            let letters = || Some(Axes::try_from(value.as_str()?.to_owned()).ok()?.0);
            let [x, y, z] = triple(value, flag).or_else(letters)?;
            Some(Axes([x, z, y]))
        })
    }

    /// A property that points at an object or a material is exported with that thing's name.
    pub(super) fn name(&mut self, key: &str) -> Result<Option<String>, Cause> {
        self.take(key, "a name", |value| {
            Some(value.get("name").unwrap_or(value).as_str()?.trim().into())
        })
    }

    pub(super) fn names(&mut self, key: &str) -> Result<Option<Vec<String>>, Cause> {
        self.take(key, "up to 32 names, with commas between", |value| {
            let names: Vec<&str> = match value {
                Value::Array(names) => names.iter().map(Value::as_str).collect::<Option<_>>()?,
                _ => value.as_str()?.split(',').collect(),
            };
            let names = names.iter().map(|name| name.trim());
            let names = names.filter(|name| !name.is_empty());
            let names: Vec<String> = names.map(str::to_owned).collect();
            // Each part of a body gets a copy.
            (names.len() <= 32 && names.concat().len() <= crate::MAX_NAME_LENGTH).then_some(names)
        })
    }

    /// One of the names of an enum, in any case.
    pub(super) fn word<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Cause> {
        let read = |word: String| {
            let word = word.to_lowercase().replace([' ', '-'], "_");
            T::deserialize(value::StrDeserializer::<value::Error>::new(&word)).map_err(|error| {
                let message = error.to_string();
                let cause = json::unknown_name(&message).unwrap_or(Cause::Malformed(message));
                Cause::Malformed(format!("the property `{key}`: {cause}"))
            })
        };
        self.name(key)?.map(read).transpose()
    }
}

fn number(value: &Value) -> Option<f64> {
    let typed = || value.as_str()?.trim().parse().ok();
    value.as_f64().or_else(typed).filter(|it| it.is_finite())
}

fn flag(value: &Value) -> Option<bool> {
    let typed = || value.as_str()?.trim().to_lowercase().parse().ok();
    let counted = || number(value).filter(|it| [0.0, 1.0].contains(it));
    (value.as_bool().or_else(typed)).or_else(|| Some(counted()? == 1.0))
}

fn triple<T>(value: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<[T; 3]> {
    let [x, y, z] = &value.as_array()?[..] else {
        return None;
    };
    Some([read(x)?, read(y)?, read(z)?])
}
