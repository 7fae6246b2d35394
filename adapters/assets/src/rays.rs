//! Files that list rays to cast.

use serde::Deserialize;
use sinew_math::{DVec3, Vec3};

use crate::level::check_point;
use crate::{Cause, Error, json};

/// A ray in world coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldRay {
    /// Where it starts.
    pub origin: DVec3,
    /// Where it points, as a unit vector. The file's may have any length.
    pub direction: Vec3,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct RayFile(#[serde(deserialize_with = "json::bounded")] Vec<Entry>);

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a ray: an object with `origin` and `direction`"
)]
struct Entry {
    #[serde(with = "json::vector")]
    origin: [f64; 3],
    #[serde(with = "json::vector")]
    direction: [f64; 3],
}

pub(crate) fn read(bytes: &[u8]) -> Result<Vec<WorldRay>, Error> {
    let RayFile(entries) = json::parse(bytes)?;
    let check = |(index, entry): (usize, &Entry)| {
        let origin = check_point(entry.origin.into(), || "the origin".to_owned())
            .map_err(|cause| cause.at_element(format!("[{index}].origin")))?;
        let direction = DVec3::from(entry.direction);
        // Scaled first, so that its square neither overflows nor vanishes.
        let direction = (direction / direction.abs().max_element())
            .try_normalize()
            .ok_or_else(|| {
                Cause::malformed("a direction cannot be zero")
                    .at_element(format!("[{index}].direction"))
            })?;
        let direction = direction.as_vec3();
        Ok(WorldRay { origin, direction })
    };
    entries.iter().enumerate().map(check).collect()
}
