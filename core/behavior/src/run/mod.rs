//! Runs an agent's tree: the loop over a region, and how nodes end.
//!
//! A loaded file can put anything in an agent's words, so each is checked where it is used.

mod call;
mod composites;
mod custom;
mod decorators;
mod leaves;
mod states;

pub use self::call::Call;
pub(crate) use self::custom::Custom;
pub use self::custom::{Child, Children};
use crate::status::Flow;
use crate::tree::{Built, END, Handler, Operation, descend, follow};
use crate::{Happening, Host, Outcome};

/// What a composite of the host's is given is the interpreter itself.
pub(crate) type Runner<'a, H> = Children<'a, H>;

/// A node to tick.
#[derive(Clone, Copy)]
struct Visit<'a> {
    node: u32,
    built: &'a Built,
    /// Whether this is the tick in which it is entered.
    is_fresh: bool,
}

impl<'a, H: Host> Runner<'a, H> {
    /// Runs the whole tree for one tick.
    #[inline]
    pub(crate) fn run_root(&mut self, context: &mut H::Context<'_>) -> Flow {
        let flow = if self.call.is_traced {
            self.run(0, context)
        } else {
            self.run_region::<false>(0, context)
        };
        if self.call.has_yielded {
            self.run_again(flow, context)
        } else {
            flow
        }
    }

    #[cold]
    fn run_again(&mut self, mut flow: Flow, context: &mut H::Context<'_>) -> Flow {
        while core::mem::take(&mut self.call.has_yielded)
            && flow == Flow::Running
            && self.call.restart(0)
        {
            (self.call.seconds, self.call.wake) = (0.0, u64::MAX);
            flow = self.run(0, context);
        }
        flow
    }

    /// Ticks the region with this root, which enters it unless it is running.
    #[inline(never)]
    fn run(&mut self, root: u32, context: &mut H::Context<'_>) -> Flow {
        if self.call.is_traced {
            self.run_region::<true>(root, context)
        } else {
            self.run_region::<false>(root, context)
        }
    }

    #[inline(always)]
    fn run_region<const TRACED: bool>(&mut self, root: u32, context: &mut H::Context<'_>) -> Flow {
        let (steps, nodes) = (self.steps, &self.call.program.nodes[..]);
        let region = &nodes[root as usize];
        let resumed = self.running_in(root);
        if TRACED && resumed.is_none() {
            descend(nodes, root, &mut |node, what| self.call.note(node, what));
        }
        self.call.has_stirred |= resumed.is_some();
        let mut at = resumed.unwrap_or(region.first);
        let mut last = at;
        // Most ticks only go on with an action, which leaves the region as it is.
        if !TRACED
            && resumed.is_some()
            && let Some(step) = steps.get(at as usize)
            && let Handler::Action(action) = &step.handler
        {
            self.call.node = at;
            let flow: Flow = action(context, &mut self.call).into();
            if flow == Flow::Running {
                self.call.wake = 0;
                return flow;
            }
            at = step.next[flow as usize];
        }
        while let Some(step) = steps.get(at as usize) {
            (self.call.node, last) = (at, at);
            let flow = if let Handler::Action(action) = &step.handler {
                self.call.has_stirred = true;
                action(context, &mut self.call).into()
            } else {
                // No jump leads back, so only the first node can be the one that was resumed.
                self.visit(at, resumed != Some(at), context)
            };
            if TRACED {
                follow(nodes, at, flow, &mut |node, what| {
                    self.call.note(node, what);
                });
            }
            at = step.next[flow as usize];
        }
        let flow = Flow::ALL[(at - END) as usize % 4];
        let is_running = flow == Flow::Running;
        *self.call.word(region.resume) = if is_running { u64::from(last) + 1 } else { 0 };
        if is_running && matches!(steps[last as usize].handler, Handler::Action(_)) {
            self.call.wake = 0;
        }
        flow
    }

    /// Ticks a node that is more than a closure.
    #[inline(never)]
    fn visit(&mut self, node: u32, is_fresh: bool, context: &mut H::Context<'_>) -> Flow {
        use Operation as O;
        let built = self.built(node);
        let visit = Visit {
            node,
            built,
            is_fresh,
        };
        self.call.has_stirred |= !matches!(
            built.operation,
            O::Give(_)
                | O::Check(_)
                | O::Guard(_)
                | O::Reactive(_)
                | O::ReactiveBranch
                | O::Switch(_)
        );
        let flow = match &built.operation {
            O::Give(flow) => return *flow,
            O::Custom { .. } => return self.tick_custom(visit, context),
            O::Context => return self.in_context(node, None, context),
            O::Graph { .. } => return self.graph(visit, context),
            &O::Steps {
                on,
                remembers,
                yields,
            } => self.steps(visit, on, remembers, yields, context),
            O::Reactive(on) => self.reactive(visit, *on, context),
            O::ReactiveBranch => self.reactive_branch(visit, context),
            O::Parallel(policy) => self.parallel(visit, *policy, context),
            O::Random => self.random(visit, context),
            O::Utility { is_reactive } => self.utility(visit, *is_reactive, context),
            O::Switch(value) => self.switch(visit, *value, context),
            O::Delay(duration) => self.delay(visit, *duration, context),
            O::Timeout(duration) => self.timeout(visit, *duration, context),
            O::Cooldown(duration) => self.cooldown(visit, *duration, context),
            O::Loop(rule) => self.repeat(visit, *rule, context),
            &O::ForEach {
                items,
                into,
                as_text,
                then,
            } => self.for_each(visit, (items, into, as_text), then, context),
            O::Once { then_skips } => self.once(visit, *then_skips, context),
            O::Guard(guard) => self.guard(visit, guard, context),
            O::AbortOnChange(key) => self.abort_on_change(visit, *key, context),
            O::IfWritten { key, otherwise } => self.if_written(visit, *key, *otherwise, context),
            O::After(scripts) => self.after(visit, scripts, context),
            _ => self.call.leaf(visit),
        };
        if flow != Flow::Running {
            self.release(node, Some(node), context);
        }
        flow
    }

    #[inline]
    fn built(&self, node: u32) -> &'a Built {
        &self.call.program.nodes[node as usize]
    }

    /// The node at which the region with this root is running.
    #[inline]
    fn running_in(&mut self, root: u32) -> Option<u32> {
        let word = *self.call.word(self.built(root).resume);
        let node = u32::try_from(word.checked_sub(1)?).ok()?;
        (self.call.program.nodes.get(node as usize)?.region == Some(root)).then_some(node)
    }

    /// Aborts the region with this root, if it is running, for the node `by` or for the host.
    pub(crate) fn abort_region(
        &mut self,
        root: u32,
        by: Option<u32>,
        context: &mut H::Context<'_>,
    ) {
        let Some(mut node) = self.running_in(root) else {
            return;
        };
        let built = self.built(node);
        match &built.operation {
            Operation::Custom { .. } => self.exit_custom(node, Outcome::Aborted, by, context),
            Operation::Context => {
                self.in_context(node, Some(custom::Abort { by }), context);
            }
            Operation::Graph { .. } => self.leave_graph(node, Happening::Aborted { by }, context),
            operation => {
                self.release(node, by, context);
                match operation {
                    Operation::Cooldown(duration) => self.start_cooldown(node, *duration),
                    Operation::After(scripts) => self.call.perform(node, scripts[2].as_ref()),
                    _ => {}
                }
            }
        }
        *self.call.word(self.built(root).resume) = 0;
        while self.call.is_traced {
            self.call.note(node, Happening::Aborted { by });
            match self.built(node).parent {
                Some(parent) if node != root => node = parent,
                _ => break,
            }
        }
    }

    fn abort_children(&mut self, node: u32, by: Option<u32>, context: &mut H::Context<'_>) {
        let built = self.built(node);
        for &child in &built.children {
            self.abort_region(child, by, context);
        }
        if matches!(built.operation, Operation::Parallel(_)) {
            for &child in &built.children {
                *self.call.word(self.built(child).resume) = 0;
            }
        }
    }

    /// Aborts what still runs under a node, and leaves its words zero and its listener off.
    fn release(&mut self, node: u32, by: Option<u32>, context: &mut H::Context<'_>) {
        self.abort_children(node, by, context);
        self.clear(self.built(node));
    }

    fn clear(&mut self, built: &Built) {
        self.call.world.words[self.call.words + built.word as usize..][..built.words().0].fill(0);
        if built.listens() {
            let listener = self.call.listener(built);
            self.call.world.listeners.stop(listener);
        }
    }
}
