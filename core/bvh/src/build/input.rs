//! What a tree is built from.

use sinew_math::Vec3;

use crate::limits::point_in_range;
use crate::{BuildError, Primitive, Triangle};

/// Numbered primitives.
pub trait Input<P>: Sync {
    fn count(&self) -> usize;

    /// Finds the first primitive that is not sound. After this, [`get`](Self::get) cannot fail.
    fn check(&self) -> Result<(), BuildError>;

    fn get(&self, index: usize) -> P;
}

impl<P: Primitive> Input<P> for &[P] {
    fn count(&self) -> usize {
        self.len()
    }

    fn check(&self) -> Result<(), BuildError> {
        let unsound = self.iter().position(|primitive| !primitive.in_range());
        unsound.map_or(Ok(()), |index| Err(BuildError::Primitive(index as u32)))
    }

    #[inline]
    fn get(&self, index: usize) -> P {
        self[index]
    }
}

/// Triangles that share vertices.
pub struct Indexed<'a, V> {
    pub vertices: &'a [V],
    pub triangles: &'a [[u32; 3]],
}

impl<V: Copy + Into<Vec3> + Sync> Input<Triangle> for Indexed<'_, V> {
    fn count(&self) -> usize {
        self.triangles.len()
    }

    fn check(&self) -> Result<(), BuildError> {
        for (corners, triangle) in self.triangles.iter().zip(0..) {
            for &vertex in corners {
                let Some(&position) = self.vertices.get(vertex as usize) else {
                    return Err(BuildError::Index {
                        triangle,
                        vertex,
                        vertices: self.vertices.len(),
                    });
                };
                if !point_in_range(position.into()) {
                    return Err(BuildError::Vertex(vertex));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn get(&self, index: usize) -> Triangle {
        let [a, b, c] = self.triangles[index];
        let vertex = |index: u32| self.vertices[index as usize];
        Triangle::new(vertex(a), vertex(b), vertex(c))
    }
}
