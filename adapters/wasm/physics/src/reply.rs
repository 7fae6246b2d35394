//! The one buffer of numbers that results go out through, so that no call makes garbage.

use std::cell::RefCell;

use sinew_physics::math::{Color, Lines};
use sinew_physics::{ColliderId, DVec3, Pose, Rotation, Vec3};
use sinew_state::Handle;
use wasm_bindgen::prelude::wasm_bindgen;

thread_local! {
    static REPLY: RefCell<Reply> = const { RefCell::new(Reply(Vec::new())) };
}

#[derive(Debug)]
pub struct Reply(Vec<f64>);

/// Fills the buffer, and gives its length. `fill` must not call JavaScript.
pub fn reply(fill: impl FnOnce(&mut Reply)) -> usize {
    REPLY.with_borrow_mut(|reply| {
        reply.0.clear();
        fill(reply);
        reply.0.len()
    })
}

/// Where the last reply is in the module's memory.
#[wasm_bindgen]
pub fn reply_address() -> usize {
    REPLY.with_borrow(|reply| reply.0.as_ptr().expose_provenance())
}

impl Reply {
    pub fn put(&mut self, part: impl Part) {
        part.write(self);
    }

    pub fn each(&mut self, parts: impl IntoIterator<Item: Part>) {
        for part in parts {
            part.write(self);
        }
    }

    /// Their count, and then each.
    pub fn list(&mut self, parts: impl ExactSizeIterator<Item: Part>) {
        self.put(parts.len());
        self.each(parts);
    }
}

/// Each end with its colour, as a renderer's vertices have them.
impl Lines for Reply {
    fn line(&mut self, from: DVec3, to: DVec3, color: Color) {
        let color = color.map(|it| f64::from(it) / 255.0);
        self.put((from, color, to, color));
    }
}

/// What can go in a reply.
pub trait Part {
    fn write(self, reply: &mut Reply);
}

macro_rules! parts {
    ($($type:ty => |$it:ident| $value:expr;)*) => {$(
        impl Part for $type {
            fn write(self, reply: &mut Reply) {
                let $it = self;
                $value.write(reply);
            }
        }
    )*};
}

parts! {
    f32 => |it| f64::from(it);
    u8 => |it| f64::from(it);
    u32 => |it| f64::from(it);
    i32 => |it| f64::from(it);
    u64 => |it| (it as f64);
    usize => |it| (it as f64);
    bool => |it| f64::from(it);
    Vec3 => |it| it.to_array();
    DVec3 => |it| it.to_array();
    Rotation => |it| it.to_array();
    Pose => |it| (it.position, it.rotation);
    ColliderId => |it| (it.body(), it.index());
    Option<u32> => |it| it.map_or(-1.0, f64::from);
}

impl Part for f64 {
    fn write(self, reply: &mut Reply) {
        reply.0.push(self);
    }
}

impl<T> Part for Handle<T> {
    fn write(self, reply: &mut Reply) {
        reply.put(crate::number(self));
    }
}

impl<T: Part, const N: usize> Part for [T; N] {
    fn write(self, reply: &mut Reply) {
        reply.each(self);
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: Part),*> Part for ($($type,)*) {
            fn write(self, reply: &mut Reply) {
                $(self.$index.write(reply);)*
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));
