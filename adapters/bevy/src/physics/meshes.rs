//! Colliders from mesh assets.

use std::collections::HashMap;

use bevy_asset::{AssetEvent, AssetId, Assets, Handle};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3A;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology, VertexAttributeValues};
use bevy_transform::components::Transform;
use sinew_physics::collide::{DecomposeSettings, decompose};
use sinew_physics::{ColliderDef, ConvexHull, Shape, TriangleMesh};

use super::colliders::MeshShapes;
use super::frame::Lineage;
use super::jobs::ComputePool;
use super::scene::All;
use crate::{Character, Collider, Error, Fault};

/// How a mesh becomes shapes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Fit {
    /// Its very triangles, which have no inside. It suits a level.
    #[default]
    Triangles,
    /// Its convex hull, with at most this many vertices. A few dozen suit a prop.
    Hull(usize),
    /// Several hulls. It suits a hollow prop, and may take longer than a frame to make.
    Pieces(DecomposeSettings),
}

/// A [`Collider`] that is made from a mesh, when that has loaded and whenever it changes.
/// Entities with the same mesh and fit share their shapes.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct MeshCollider {
    /// How the mesh becomes shapes.
    pub fit: Fit,
    /// The mesh, if not that of the entity's `Mesh3d`.
    pub mesh: Option<Handle<Mesh>>,
    /// Whether each descendant with a `Mesh3d` gets one too, which is what the root of a glTF scene needs.
    /// A descendant with its own `MeshCollider`, [`Collider`] or [`Character`] is left out, with all under it.
    pub descendants: bool,
    /// The material, the filter and the rest. Its `shape` and `user_data` are the plugin's to set.
    pub def: ColliderDef,
}

impl Default for MeshCollider {
    fn default() -> Self {
        Self::new(Fit::default())
    }
}

impl MeshCollider {
    /// One for the entity's own `Mesh3d`, with the default material.
    pub fn new(fit: Fit) -> Self {
        Self {
            fit,
            mesh: None,
            descendants: false,
            def: ColliderDef::new(Shape::plane()),
        }
    }

    /// Sets [`mesh`](Self::mesh).
    #[must_use]
    pub fn with_mesh(mut self, mesh: Handle<Mesh>) -> Self {
        self.mesh = Some(mesh);
        self
    }

    /// Changes [`def`](Self::def): `.with_def(|def| def.with_friction(0.2))`.
    #[must_use]
    pub fn with_def(mut self, change: impl FnOnce(ColliderDef) -> ColliderDef) -> Self {
        self.def = change(self.def);
        self
    }

    setters! {
        with_descendants => descendants: bool,
    }
}

/// An entity that takes colliders from a mesh.
struct User {
    asset: AssetId<Mesh>,
    /// The entity that has the [`MeshCollider`].
    source: Entity,
    /// `None` while the asset is not there.
    shapes: Option<MeshShapes>,
    /// Whether the asset has changed since they were made.
    is_stale: bool,
}

#[derive(Default)]
pub(crate) struct Library {
    users: EntityHashMap<User>,
    /// The same by asset, so that a mesh which changes in every frame costs the others' users nothing.
    users_of: HashMap<AssetId<Mesh>, EntityHashSet>,
    /// Each is kept until its asset changes or goes.
    built: HashMap<AssetId<Mesh>, Vec<(Fit, Result<Vec<Shape>, Error>)>>,
    cursor: MessageCursor<AssetEvent<Mesh>>,
}

#[derive(SystemParam)]
pub(crate) struct Meshes<'w, 's> {
    library: Local<'s, Library>,
    assets: Option<Res<'w, Assets<Mesh>>>,
    events: Option<Res<'w, Messages<AssetEvent<Mesh>>>>,
    sources: All<'w, 's, (Entity, Ref<'static, MeshCollider>)>,
    shaped: All<'w, 's, (), Or<(With<Collider>, With<Character>)>>,
    drawn: Query<'w, 's, &'static Mesh3d>,
    redrawn: Query<'w, 's, Entity, Changed<Mesh3d>>,
}

impl Meshes<'_, '_> {
    /// Appends the entities whose components or assets have changed.
    pub(super) fn gather(&mut self, changed: &mut Vec<Entity>) {
        let Library {
            users,
            users_of,
            built,
            cursor,
        } = &mut *self.library;
        let events = self.events.as_ref().map(|it| cursor.read(it));
        for event in events.into_iter().flatten() {
            let id = match *event {
                // It could be read before it was announced, so some may have its shapes already.
                AssetEvent::Added { id } => id,
                AssetEvent::Modified { id } | AssetEvent::Removed { id } => {
                    built.remove(&id);
                    id
                }
                _ => continue,
            };
            for &entity in users_of.get(&id).into_iter().flatten() {
                if let Some(user) = users.get_mut(&entity) {
                    user.is_stale |= !built.contains_key(&id);
                }
                changed.push(entity);
            }
        }
        if !self.sources.is_empty() {
            let sources = self.sources.iter().filter(|it| it.1.is_changed());
            changed.extend(sources.map(|it| it.0).chain(&self.redrawn));
        }
    }

    /// Whether an entity has colliders from a mesh, or might be due some.
    pub(super) fn concerns(&self, entity: Entity) -> bool {
        self.library.users.contains_key(&entity)
            || self.sources.contains(entity)
            || self.drawn.contains(entity) && !self.sources.is_empty()
    }

    /// The colliders that an entity should have from a mesh. There are none yet while that loads.
    pub(super) fn shapes(
        &mut self,
        entity: Entity,
        lineage: &Lineage,
        faults: &mut Vec<Fault>,
    ) -> Option<MeshShapes> {
        let old = self.library.take_user(entity);
        let is_shaped = |&it: &Entity| self.sources.contains(it) || self.shaped.contains(it);
        let source = lineage.iter().map(|it| it.0).find(is_shaped)?;
        let (_, collider) = self.sources.get(source).ok()?;
        if source != entity && !collider.descendants {
            return None;
        }
        let given = collider.mesh.as_ref().filter(|_| source == entity);
        let asset = given.or(self.drawn.get(entity).ok().map(|it| &it.0))?.id();
        let is_current = |it: &User| (it.asset, it.source) == (asset, source) && !it.is_stale;
        let is_current = old.as_ref().is_some_and(is_current) && !collider.is_changed();
        let old = old.and_then(|it| it.shapes);
        let shapes = old.clone().filter(|_| is_current).or_else(|| {
            let mesh = self.assets.as_ref()?.get(asset)?;
            let shapes = match self.library.build(asset, mesh, collider.fit) {
                Ok(shapes) => shapes,
                Err(error) => {
                    faults.extend(Fault::of(entity, "MeshCollider", Err(error)));
                    return Some(old.unwrap_or_default());
                }
            };
            let with_shape = |shape: &Shape| {
                let mut def = collider.def.clone();
                def.shape = shape.clone();
                def
            };
            Some(shapes.iter().map(with_shape).collect())
        });
        let user = User {
            asset,
            source,
            shapes: shapes.clone(),
            is_stale: false,
        };
        self.library.users.insert(entity, user);
        (self.library.users_of.entry(asset).or_default()).insert(entity);
        Some(shapes.unwrap_or_default())
    }
}

impl Library {
    fn take_user(&mut self, entity: Entity) -> Option<User> {
        let user = self.users.remove(&entity)?;
        let others = self.users_of.get_mut(&user.asset)?;
        others.remove(&entity);
        if others.is_empty() {
            self.users_of.remove(&user.asset);
        }
        Some(user)
    }

    fn build(&mut self, asset: AssetId<Mesh>, mesh: &Mesh, fit: Fit) -> Result<&[Shape], Error> {
        let built = self.built.entry(asset).or_default();
        let index = built.iter().position(|it| it.0 == fit).unwrap_or_else(|| {
            built.push((fit, fitted(mesh, fit)));
            built.len() - 1
        });
        built[index].1.as_deref().map_err(Error::clone)
    }
}

fn fitted(mesh: &Mesh, fit: Fit) -> Result<Vec<Shape>, Error> {
    let points = positions(mesh)?;
    Ok(match fit {
        Fit::Hull(vertices) => vec![ConvexHull::simplified(&points, vertices)?.into()],
        Fit::Triangles => {
            let triangles = triangles(mesh, points.len())?;
            vec![TriangleMesh::new([0.0; 3], &points, &triangles, &ComputePool)?.into()]
        }
        Fit::Pieces(settings) => {
            let hulls = decompose(&points, &triangles(mesh, points.len())?, &settings)?;
            hulls.into_iter().map(Shape::from).collect()
        }
    })
}

const EXTRACTED: Error = Error::Mesh("has gone to the GPU: give its `asset_usage` `MAIN_WORLD`");

fn positions(mesh: &Mesh) -> Result<Vec<[f32; 3]>, Error> {
    let values = mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION);
    match (values.map_err(|_| EXTRACTED)?, mesh.final_aabb) {
        (Some(VertexAttributeValues::Float32x3(points)), _) => Ok(points.clone()),
        // Compressed positions are shares of the box round them.
        (Some(VertexAttributeValues::Snorm16x4(points)), Some(bounds)) => {
            let (middle, half) = (
                bounds.min.midpoint(bounds.max),
                0.5 * (bounds.max - bounds.min),
            );
            let share = |&[x, y, z, _]: &[i16; 4]| Vec3A::from([x, y, z].map(f32::from)) / 32_767.0;
            let points = points.iter().map(|point| middle + half * share(point));
            Ok(points.map(Vec3A::into).collect())
        }
        _ => Err(Error::Mesh("has no positions in three dimensions")),
    }
}

fn triangles(mesh: &Mesh, points: usize) -> Result<Vec<[u32; 3]>, Error> {
    let given = mesh.try_indices_option().map_err(|_| EXTRACTED)?;
    let indices: Vec<u32> = match given {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..points as u32).collect(),
    };
    match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => Ok(indices.as_chunks().0.to_vec()),
        PrimitiveTopology::TriangleStrip => {
            // The greatest index starts another strip, and every second triangle is wound backward.
            let restart = match given {
                Some(bevy_mesh::Indices::U16(_)) => u16::MAX.into(),
                _ => u32::MAX,
            };
            let strips = indices.split(|&index| index == restart);
            let corners = strips.flat_map(|strip| strip.windows(3).enumerate());
            Ok(corners
                .map(|(at, it)| [it[at % 2], it[1 - at % 2], it[2]])
                .collect())
        }
        _ => Err(Error::Mesh("has lines or points, not triangles")),
    }
}
