//! Streams a networked world. On a server, each cell that comes or goes is an input with a tick.

use alloc::vec::Vec;
use core::task::Poll;

use sinew_replicate::{Field, Fields, Replicated, Server, Step};

use super::messages::choice;
use super::{Level, Networked, Rules};
use crate::Cell;
use crate::streaming::{CellFault, CellKey, Change, Streamer};

/// Ticks between attempts at the cells that could not be read.
const RETRY: u64 = 300;

/// What has become of a cell: `None` if it is unloaded.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct News(CellKey, Option<Result<(), CellFault>>);

impl Replicated for News {
    const NAME: &'static str = "cell";

    fn fields(&mut self, fields: &mut impl Fields) {
        let [missing, unreadable, refused] = [
            CellFault::Missing,
            CellFault::Unreadable,
            CellFault::Refused,
        ]
        .map(|it| Some(Err(it)));
        fields.add("x", &mut self.0.x, Field::exact());
        fields.add("z", &mut self.0.z, Field::exact());
        choice(
            fields,
            "state",
            &mut self.1,
            &[None, Some(Ok(())), missing, unreadable, refused],
        );
    }
}

fn retry(streamer: &mut Streamer<Cell>) {
    let failed = streamer
        .cells()
        .filter(|it| matches!(it.1, Poll::Ready(Err(CellFault::Unreadable))));
    failed
        .map(|it| it.0)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|key| streamer.retry(key));
}

impl<R: Rules> Networked<R> {
    /// On a server, polls for the cells round the foci, and announces what has come, failed or gone to the
    /// next tick. Call it before each update. A client streams by itself.
    pub fn stream(server: &mut Server<Self>) {
        let (tick, own) = (server.tick(), server.simulation_mut());
        let Level {
            world,
            source: Some(source),
        } = &mut own.level
        else {
            return;
        };
        if own.announced.replace(tick) == Some(tick) {
            return;
        }
        if tick / RETRY > core::mem::replace(&mut own.retried, tick / RETRY) {
            retry(&mut own.streamer);
        }
        own.streamer.update(world.foci(), &mut **source);
        let changes: Vec<_> = world.differences(&own.streamer).collect();
        for change in changes {
            // It is registered, and holds only whole numbers. What is not announced is found again.
            let _ = server.announce(&match change {
                Change::Arrived(key) => News(key, Some(Ok(()))),
                Change::Failed(key, fault) => News(key, Some(Err(fault))),
                Change::Unloaded(key) => News(key, None),
            });
        }
    }

    /// The cells that this end has asked for.
    pub const fn streamer(&self) -> &Streamer<Cell> {
        &self.streamer
    }

    pub(super) fn take_cells(&mut self, step: &Step<'_>) {
        let Level {
            world,
            source: Some(source),
        } = &mut self.level
        else {
            return;
        };
        if !step.is_server() {
            if step.tick() / RETRY > self.retried {
                self.retried = step.tick() / RETRY;
                retry(&mut self.streamer);
            }
            return world.stream(&mut self.streamer, &mut **source);
        }
        for News(key, state) in step.announcements() {
            match (state, self.streamer.get(key)) {
                (None, _) => world.unload_cell(key),
                (Some(Err(fault)), _) => world.fail_cell(key, fault),
                (Some(Ok(())), Some(Poll::Ready(Ok(cell)))) => world.take_cell(key, Ok(cell)),
                // In a replay.
                (Some(Ok(())), _) => {
                    world.take_cell(key, source.wait(key).as_ref().map_err(|&fault| fault));
                }
            }
        }
    }
}
