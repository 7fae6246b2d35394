//! Steps the scenes that it is sent in `Box3D`, with its defaults and the four sub-steps that its
//! docs advise.

#[allow(
    clippy::wildcard_imports,
    reason = "the C names carry their own prefix"
)]
use boxddd_sys::ffi::*;
use sinew_peer_protocol::physics::{Body, Frame, Joint, Request, STEP, Sample, Shape, Turning};
use sinew_peer_protocol::serve;

fn vector([x, y, z]: [f32; 3]) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn rotation([x, y, z, s]: [f32; 4]) -> b3Quat {
    b3Quat {
        v: b3Vec3 { x, y, z },
        s,
    }
}

/// Its joints turn about Z, so each frame gets a quarter turn about Y, from Z to X.
fn joint_frame((position, [x, y, z, w]): Frame) -> b3Transform {
    let turned = [x - z, y + w, z + x, w - y].map(|part| part * std::f32::consts::FRAC_1_SQRT_2);
    b3Transform {
        p: vector(position),
        q: rotation(turned),
    }
}

/// Owns a world, and the meshes that it points to. So every id and pointer in it is live.
struct World {
    id: b3WorldId,
    bodies: Vec<b3BodyId>,
    meshes: Vec<*mut b3MeshData>,
}

impl World {
    fn new() -> Self {
        // SAFETY: the definition outlives the call.
        let id = unsafe {
            let mut def = b3DefaultWorldDef();
            (def.gravity, def.enableSleep) = (vector([0.0, -9.81, 0.0]), false);
            b3CreateWorld(&raw const def)
        };
        Self {
            id,
            bodies: Vec::new(),
            meshes: Vec::new(),
        }
    }

    fn add(&mut self, body: &Body, friction: f32) {
        // SAFETY: see the type. Definitions and shapes are copied, but for meshes, which are kept.
        unsafe {
            let mut def = b3DefaultBodyDef();
            if body.dynamic {
                def.type_ = b3BodyType_b3_dynamicBody;
            }
            (def.position, def.rotation) = (vector(body.frame.0), rotation(body.frame.1));
            let id = b3CreateBody(self.id, &raw const def);
            self.bodies.push(id);

            let mut shape = b3DefaultShapeDef();
            (shape.density, shape.baseMaterial.friction) = (1_000.0, friction);
            let shape = &raw const shape;
            match body.shape {
                Shape::Sphere(radius) => {
                    let sphere = b3Sphere {
                        center: vector([0.0; 3]),
                        radius,
                    };
                    b3CreateSphereShape(id, shape, &raw const sphere)
                }
                Shape::Capsule(radius, half_height) => {
                    let [center1, center2] =
                        [-half_height, half_height].map(|y| vector([0.0, y, 0.0]));
                    let capsule = b3Capsule {
                        center1,
                        center2,
                        radius,
                    };
                    b3CreateCapsuleShape(id, shape, &raw const capsule)
                }
                Shape::Cuboid([x, y, z]) => {
                    let hull = b3MakeBoxHull(x, y, z);
                    b3CreateHullShape(id, shape, (&raw const hull).cast())
                }
                Shape::Mesh(ref vertices, ref triangles) => {
                    b3CreateMeshShape(id, shape, self.mesh(vertices, triangles), vector([1.0; 3]))
                }
            };
        }
    }

    fn mesh(&mut self, vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> *mut b3MeshData {
        let mut vertices: Vec<_> = vertices.iter().copied().map(vector).collect();
        let mut indices: Vec<_> = triangles
            .iter()
            .flatten()
            .map(|index| index.cast_signed())
            .collect();
        let def = b3MeshDef {
            vertices: vertices.as_mut_ptr(),
            indices: indices.as_mut_ptr(),
            materialIndices: std::ptr::null_mut(),
            weldTolerance: 0.0,
            vertexCount: vertices.len().try_into().expect("the mesh is small"),
            triangleCount: triangles.len().try_into().expect("the mesh is small"),
            weldVertices: false,
            useMedianSplit: false,
            identifyEdges: true,
        };
        // SAFETY: the arrays are as long as the counts say, and are copied.
        let mesh = unsafe { b3CreateMesh(&raw const def, std::ptr::null_mut(), 0) };
        assert!(!mesh.is_null(), "the mesh was refused");
        self.meshes.push(mesh);
        mesh
    }

    fn join(&mut self, joint: &Joint) {
        let place = |base: &mut b3JointDef| {
            [base.bodyIdA, base.bodyIdB] = joint.bodies.map(|body| self.bodies[body]);
            [base.localFrameA, base.localFrameB] = joint.frames.map(joint_frame);
        };
        // SAFETY: see the type.
        unsafe {
            if let Turning::Hinge(min, max) = joint.turning {
                let mut def = b3DefaultRevoluteJointDef();
                place(&mut def.base);
                (def.enableLimit, def.lowerAngle, def.upperAngle) = (true, min, max);
                b3CreateRevoluteJoint(self.id, &raw const def);
                return;
            }
            let mut def = b3DefaultSphericalJointDef();
            place(&mut def.base);
            if let Turning::Socket(swing, twist) = joint.turning {
                (def.enableConeLimit, def.coneAngle) = (true, swing);
                (
                    def.enableTwistLimit,
                    def.lowerTwistAngle,
                    def.upperTwistAngle,
                ) = (true, -twist, twist);
            }
            b3CreateSphericalJoint(self.id, &raw const def);
        }
    }

    fn step(&mut self) {
        // SAFETY: see the type.
        unsafe { b3World_Step(self.id, STEP, 4) }
    }

    fn sample(&self) -> Sample {
        let sample = |&id: &b3BodyId| {
            // SAFETY: see the type.
            let (p, q, v) = unsafe {
                (
                    b3Body_GetPosition(id),
                    b3Body_GetRotation(id),
                    b3Body_GetLinearVelocity(id),
                )
            };
            (
                ([p.x, p.y, p.z], [q.v.x, q.v.y, q.v.z, q.s]),
                v.x.hypot(v.y).hypot(v.z),
            )
        };
        self.bodies.iter().map(sample).collect()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: each is destroyed once, and the meshes after the world that uses them.
        unsafe {
            b3DestroyWorld(self.id);
            self.meshes.iter().for_each(|&mesh| b3DestroyMesh(mesh));
        }
    }
}

fn main() -> std::io::Result<()> {
    serve(|request: Request| {
        let mut world = World::new();
        request
            .bodies
            .iter()
            .for_each(|body| world.add(body, request.friction));
        request.joints.iter().for_each(|joint| world.join(joint));
        request.run(&mut world, World::step, World::sample)
    })
}
