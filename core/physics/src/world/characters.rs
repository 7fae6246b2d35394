//! Adding characters, and telling them what to do.

use sinew_math::{Transform, Vec3};

use super::World;
use crate::character::{Character, key};
use crate::limits::{MAX_SPEED, check_length};
use crate::{
    BodyDef, BodyId, CharacterDef, CharacterInput, CharacterView, ColliderDef, Error, Movement,
};

/// A character is a kinematic body, and has that body's id. [`set_pose`](Self::set_pose) puts it
/// somewhere else, and [`remove_body`](Self::remove_body) removes it.
impl World {
    /// Adds a character, under the id with the lowest free index.
    ///
    /// # Errors
    ///
    /// If a value is out of range, or the world is full.
    pub fn add_character(&mut self, def: &CharacterDef) -> Result<BodyId, Error> {
        let id = self.state.bodies.next_handle();
        self.add_character_with_id(id, def).map(|()| id)
    }

    /// Adds a character under an id of the caller's.
    ///
    /// # Errors
    ///
    /// As [`add_character`](Self::add_character), and if the id's index is in use or too large.
    pub fn add_character_with_id(&mut self, id: BodyId, def: &CharacterDef) -> Result<(), Error> {
        let character = Character::new(id, def)?;
        let mut body = BodyDef::kinematic()
            .with_pose(def.pose)
            .with_user_data(def.user_data);
        body.colliders
            .extend(character.figure.parts(false, 0.0).map(|(shape, offset)| {
                ColliderDef::new(shape)
                    .with_offset(Transform::at(offset))
                    .with_filter(def.filter)
                    .with_material(def.material)
                    .with_hooked(def.hooked)
            }));
        self.add_body_with_id(id, &body)?;
        self.state.characters.insert_at(key(id), character)?;
        Ok(())
    }

    /// A character.
    ///
    /// # Errors
    ///
    /// If the id is stale, or its body is not a character.
    pub fn character(&self, id: BodyId) -> Result<CharacterView<'_>, Error> {
        let state = &self.state;
        let character = state
            .character(self.body(id)?)
            .ok_or(Error::NotCharacter(id))?;
        Ok(CharacterView { state, character })
    }

    /// Every character, in the order of their ids.
    pub fn characters(&self) -> impl Iterator<Item = CharacterView<'_>> {
        let state = &self.state;
        state
            .characters
            .iter()
            .map(|(_, character)| CharacterView { state, character })
    }

    /// Replaces what a character is asked to do.
    ///
    /// # Errors
    ///
    /// As [`character`](Self::character), and if a value is NaN or too great.
    pub fn set_character_input(&mut self, id: BodyId, input: CharacterInput) -> Result<(), Error> {
        input.validate()?;
        // So that a host may set it in every tick, and the character still rests.
        if self.character(id)?.input() != input {
            self.rouse_character(id)?.input = input;
        }
        Ok(())
    }

    /// Replaces how a character moves.
    ///
    /// # Errors
    ///
    /// As [`character`](Self::character), and if a value is out of range.
    pub fn set_character_movement(&mut self, id: BodyId, movement: Movement) -> Result<(), Error> {
        movement.validate()?;
        if self.character(id)?.movement() != movement {
            self.rouse_character(id)?.movement = movement;
        }
        Ok(())
    }

    /// Sets a character's velocity in the world: for a blast, a spring or a second jump. If that
    /// takes it upward off its ground, it is in the air.
    ///
    /// # Errors
    ///
    /// As [`character`](Self::character), and if the velocity is NaN or too great.
    pub fn set_character_velocity(
        &mut self,
        id: BodyId,
        velocity: impl Into<Vec3>,
    ) -> Result<(), Error> {
        let (velocity, up) = (velocity.into(), self.body(id)?.pose.rotation * Vec3::Y);
        check_length("a character's speed", velocity, MAX_SPEED)?;
        let character = self.rouse_character(id)?;
        character.velocity = velocity - character.carried;
        if character.velocity.dot(up) > 0.0 {
            character.ground = None;
        }
        Ok(())
    }

    fn rouse_character(&mut self, id: BodyId) -> Result<&mut Character, Error> {
        self.character(id)?;
        let character = self.state.characters.get_mut(key(id))?;
        character.resting = false;
        Ok(character)
    }
}
