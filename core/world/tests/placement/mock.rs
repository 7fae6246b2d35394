//! A player in a row of streamed cells along X, which records what is done to it.

use sinew_math::{DVec3, Pose, Rotation, Vec3};
use sinew_world::placement::{
    Collision, Host, Notice, Outcome, Placer, PlacerSettings, PositionKind, Report, ServerPosition,
};

/// A sixty-fourth of a second, so that sums of ticks are exact.
pub const TICK: f32 = 1.0 / 64.0;
/// Outside the first window, and each outside the other's.
pub const FAR: f64 = 5_000.0;
pub const FARTHER: f64 = 9_000.0;

pub fn along(x: f64) -> DVec3 {
    DVec3::new(x, 0.0, 0.0)
}

/// The body's first heading. The server's is always the identity.
pub fn heading() -> Rotation {
    Rotation::from_axis_angle(Vec3::Y, 1.0)
}

pub fn cell(x: f64) -> i32 {
    (x / 192.0).floor() as i32
}

#[derive(Clone, Debug, Default, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Mock {
    pub body: Option<Pose>,
    /// The middle of the three cells that are loaded.
    pub window: i32,
    pub failed_cell: Option<i32>,
    pub no_source: bool,
    pub no_room: bool,
    pub airborne: bool,
    pub held: bool,
    pub declining: bool,
    /// How far a placed body slides to leave overlap.
    pub slide: DVec3,
    pub tries: u32,
    pub reports: Vec<Report>,
    pub offered: Vec<Notice>,
    pub taken: Vec<Notice>,
    pub presented: Vec<Pose>,
}

impl Host for Mock {
    fn pose(&self) -> Option<Pose> {
        self.body
    }

    fn collision(&self, point: DVec3) -> Collision {
        if self.no_source {
            Collision::Never
        } else if (cell(point.x) - self.window).abs() > 1 {
            Collision::Coming
        } else if self.failed_cell == Some(cell(point.x)) {
            Collision::Never
        } else {
            Collision::Ready
        }
    }

    fn place(&mut self, pose: Pose) -> bool {
        self.tries += 1;
        if !self.no_room {
            self.body = Some(Pose::new(pose.position + self.slide, pose.rotation));
        }
        !self.no_room
    }

    fn shift(&mut self, offset: DVec3) {
        self.body.as_mut().unwrap().position += offset;
    }

    fn report(&mut self, report: Report) {
        self.reports.push(report);
    }

    fn is_airborne(&self) -> bool {
        self.airborne
    }

    fn is_held(&self) -> bool {
        self.held
    }

    fn take_notice(&mut self, notice: Notice) -> bool {
        self.offered.push(notice);
        if !self.declining {
            self.taken.push(notice);
        }
        !self.declining
    }

    fn present(&mut self, pose: Pose) {
        self.presented.push(pose);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub placer: Placer,
    pub host: Mock,
}

impl Player {
    /// Standing at the origin, with the leash anchored there by position 0.
    pub fn with(settings: PlacerSettings) -> Self {
        let mut player = Self::logging_in();
        player.placer = Placer::new(settings).unwrap();
        player.host.body = Some(Pose::new(DVec3::ZERO, heading()));
        player.send(PositionKind::Ordinary, 0.0);
        player
    }

    pub fn standing() -> Self {
        Self::with(PlacerSettings::default())
    }

    /// With position 1, forced to `FAR`, waiting for its cell.
    pub fn waiting() -> Self {
        let mut player = Self::standing();
        player.send(PositionKind::Forced, FAR);
        player.ticks(3);
        player
    }

    pub fn logging_in() -> Self {
        Self {
            placer: Placer::default(),
            host: Mock::default(),
        }
    }

    pub fn send(&mut self, kind: PositionKind, x: f64) {
        let position = ServerPosition::new(self.placer.next_sequence(), kind, Pose::at(along(x)));
        self.placer.receive(position, &mut self.host).unwrap();
    }

    /// Ticks in which no cell arrives.
    pub fn ticks(&mut self, count: u32) {
        for _ in 0..count {
            self.placer.step(TICK, &mut self.host).unwrap();
        }
    }

    /// Loads the window round the focus, or else round the body.
    pub fn stream(&mut self) {
        if let Some(focus) = self
            .placer
            .focus()
            .or(self.host.body.map(|pose| pose.position))
        {
            self.host.window = cell(focus.x);
        }
    }

    /// Streams and ticks for long enough that a retry or a late acknowledgement would show.
    pub fn settle(&mut self) {
        for _ in 0..100 {
            self.stream();
            self.ticks(1);
        }
        assert!(self.placer.is_idle());
    }

    pub fn x(&self) -> f64 {
        self.host.body.unwrap().position.x
    }

    pub fn acknowledged(&self) -> Vec<(u32, Outcome)> {
        let all = self
            .host
            .reports
            .iter()
            .filter_map(|report| report.acknowledgement);
        all.map(|one| (one.sequence.0, one.outcome)).collect()
    }
}
