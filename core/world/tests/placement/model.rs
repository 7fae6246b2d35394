//! Random interleavings, against a model of the rule that has no versions or stamps.

use sinew_math::{DVec3, Pose, Random};
use sinew_state::Counter32;
use sinew_world::placement::PositionKind::{Forced, Ordinary, Teleport};
use sinew_world::placement::{
    Collision, Host, Notice, Outcome, Placer, PlacerSettings, PositionKind, Received,
    ServerPosition,
};

use crate::mock::{FAR, FARTHER, Mock, Player, along, cell};

#[derive(Default)]
struct Model {
    /// A count that does not wrap.
    newest: Option<u64>,
    goal: Option<(u64, PositionKind, f64)>,
    picked_up: bool,
    body: Option<f64>,
    anchor: Option<f64>,
    acknowledged: Vec<(u32, Outcome)>,
}

impl Model {
    fn end(&mut self, outcome: Outcome, host: &Mock) {
        self.picked_up = false;
        if let Some((count, Forced | Teleport, _)) = self.goal.take()
            && !(host.airborne && self.body.is_some())
        {
            self.acknowledged.push((count as u32, outcome));
        }
    }

    fn receive(&mut self, count: u64, kind: PositionKind, x: f64, host: &Mock) -> Received {
        if Some(count) <= self.newest {
            return Received::Stale;
        }
        self.newest = Some(count);
        self.end(Outcome::Cancelled, host);
        if kind == Ordinary {
            self.anchor = Some(x);
        }
        if kind != Ordinary || self.body.is_none() {
            self.goal = Some((count, kind, x));
        }
        self.tick(host);
        Received::Accepted
    }

    fn tick(&mut self, host: &Mock) {
        if self.picked_up {
            self.end(Outcome::Cancelled, host);
        }
        let Some((_, kind, x)) = self.goal.filter(|_| !host.held) else {
            return;
        };
        match host.collision(along(x)) {
            Collision::Coming => {}
            Collision::Never => self.end(Outcome::NoCollision, host),
            Collision::Ready if host.no_room => self.end(Outcome::NoRoom, host),
            Collision::Ready => {
                if kind == Teleport || self.body.is_none() || self.anchor.is_none() {
                    self.anchor = Some(x);
                }
                self.body = Some(x);
                self.end(Outcome::Placed, host);
            }
        }
    }
}

/// Does one random thing to both the player and the model.
fn act(random: &mut Random, count: &mut u64, player: &mut Player, model: &mut Model) {
    let rarely = random.below(4) == 0;
    match random.below(24) {
        0..=5 => {
            *count += 1;
            let count = *count
                - if rarely {
                    u64::from(random.below(5))
                } else {
                    0
                };
            let kind = [Ordinary, Teleport, Forced, Forced][random.below(4) as usize];
            let x = [0.0, FAR, FARTHER][random.below(3) as usize] + f64::from(random.below(50));
            let position = ServerPosition::new(Counter32::narrow(count), kind, Pose::at(along(x)));
            let expected = model.receive(count, kind, x, &player.host);
            assert_eq!(
                player.placer.receive(position, &mut player.host),
                Ok(expected)
            );
        }
        6..=12 => {
            model.tick(&player.host);
            player.ticks(1);
        }
        13..=16 => player.stream(),
        17 => player.host.held = rarely,
        18 => player.host.airborne = rarely,
        19 => player.host.no_room = rarely,
        20 => player.host.declining = rarely,
        21 => player.host.failed_cell = rarely.then(|| cell(FAR)),
        22 => {
            model.picked_up = true;
            player.placer.advance_version();
        }
        _ => {
            model.end(Outcome::Cancelled, &player.host);
            match random.below(3) {
                0 => player.placer.cancel(&mut player.host),
                1 => {
                    player.placer.renew(&mut player.host);
                    model.anchor = None;
                }
                _ => {
                    player.placer.reset(&mut player.host);
                    (model.anchor, model.newest, model.body, player.host.body) =
                        (None, None, None, None);
                }
            }
            assert!(player.placer.is_idle());
        }
    }
}

#[test]
fn random_interleavings_follow_a_model_of_the_rule() {
    let mut outcomes = Vec::new();
    for seed in 0..500 {
        let (mut random, mut model) = (Random::new(seed), Model::default());
        let mut player = Player::logging_in();
        player.placer = Placer::new(PlacerSettings::default().with_easing_speed(0.0)).unwrap();
        let mut count = u64::from(u32::MAX) - 20;
        for _ in 0..300 {
            act(&mut random, &mut count, &mut player, &mut model);
            let Player { placer, host } = &player;
            let x = |point: DVec3| point.x;
            let goal = model.goal.map(|(_, _, x)| x);
            assert_eq!(player.acknowledged(), model.acknowledged, "seed {seed}");
            assert_eq!(
                host.body.map(|pose| pose.position.x),
                model.body,
                "seed {seed}"
            );
            assert_eq!(placer.anchor().map(x), model.anchor, "seed {seed}");
            assert_eq!(
                placer.pending().map(|position| position.pose.position.x),
                goal,
                "seed {seed}"
            );
            assert!(
                placer.focus().is_none() || (placer.focus().map(x) == goal && !model.picked_up)
            );
            assert_eq!(placer.validate(), Ok(()), "seed {seed}");
        }
        (player.host.held, player.host.declining) = (false, false);
        player.settle();
        assert_ne!(
            player.host.offered.last(),
            Some(&Notice::Withdrawn),
            "seed {seed}"
        );
        if player.host.body.is_some() {
            assert_eq!(
                player.host.presented.last(),
                player.host.body.as_ref(),
                "seed {seed}"
            );
        }
        outcomes.extend(model.acknowledged.iter().map(|&(_, outcome)| outcome));
    }
    for outcome in [
        Outcome::Placed,
        Outcome::NoRoom,
        Outcome::NoCollision,
        Outcome::Cancelled,
    ] {
        assert!(
            outcomes.iter().filter(|&&other| other == outcome).count() > 100,
            "{outcome:?}"
        );
    }
}
