//! Graphs. Only their edges order their nodes, so a missing edge shows as a race.

use super::Session;
use super::order::{Clock, Lane};
use super::table::new_handle;
use super::work::{Site, Work};
use crate::protocol::{Answer, Handle, Refusal, Task, code};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Graphs belong to no context.
const NO_OWNER: Handle = 0;
const AUTO_FREE: u64 = 1;
const DEVICE_LAUNCH: u64 = 4;
const KNOWN_FLAGS: u64 = 0b1111;

/// Handles only grow, so the nodes are in the order of their making.
#[derive(Default)]
pub struct Graph(BTreeMap<Handle, Node>);

struct Node {
    after: BTreeSet<Handle>,
    work: Work,
}

pub struct Executable {
    pub flags: u64,
    steps: Vec<Step>,
    /// Each launch comes after the one before, whatever its stream.
    end: Clock,
}

#[derive(Clone)]
struct Step {
    node: Handle,
    /// Indices of earlier steps.
    after: Vec<usize>,
    lane: Lane,
    work: Work,
}

impl Graph {
    pub fn add(&mut self, after: BTreeSet<Handle>, work: Work) -> Handle {
        let node = new_handle();
        self.0.insert(node, Node { after, work });
        node
    }

    pub fn nodes(&self, roots_only: bool) -> Vec<Handle> {
        let wanted = self.0.iter().filter(|(_, node)| !roots_only || node.after.is_empty());
        wanted.map(|(&handle, _)| handle).collect()
    }

    pub fn edges(&self) -> Vec<Handle> {
        let edges =
            self.0.iter().flat_map(|(&to, node)| node.after.iter().map(move |&from| [from, to]));
        edges.flatten().collect()
    }

    pub fn set_edges(&mut self, edges: &[Handle], present: bool) -> Answer<()> {
        self.check_nodes(edges)?;
        let edges = edges.as_chunks().0;
        if edges.iter().any(|[from, to]| self.0[to].after.contains(from) == present) {
            let why = if present { "an edge is there already" } else { "there is no such edge" };
            return Err(Refusal::invalid(why));
        }
        for &[from, to] in edges {
            self.0.entry(to).and_modify(|node| {
                _ = if present { node.after.insert(from) } else { node.after.remove(&from) };
            });
        }
        Ok(())
    }

    pub fn with_ancestors(&self, nodes: BTreeSet<Handle>) -> BTreeSet<Handle> {
        let (mut pending, mut found) = (Vec::from_iter(nodes), BTreeSet::new());
        while let Some(node) = pending.pop() {
            if found.insert(node) {
                pending.extend(&self.0[&node].after);
            }
        }
        found
    }

    fn check_nodes(&self, nodes: &[Handle]) -> Answer<()> {
        match nodes.iter().all(|node| self.0.contains_key(node)) {
            true => Ok(()),
            false => Err(Refusal::invalid("a dependency is not a node of this graph")),
        }
    }

    /// The nodes in an order that suits the edges. A chain of them shares a lane.
    fn steps(&self) -> Answer<Vec<Step>> {
        let (mut steps, mut index_of) = (Vec::<Step>::new(), HashMap::new());
        let mut chain_ends = BTreeSet::new();
        while steps.len() < self.0.len() {
            let before = steps.len();
            for (&handle, node) in &self.0 {
                let after: Option<Vec<usize>> =
                    node.after.iter().map(|node| index_of.get(node).copied()).collect();
                let Some(after) = after.filter(|_| !index_of.contains_key(&handle)) else {
                    continue;
                };
                let chain = after.iter().find(|&index| chain_ends.remove(index));
                let lane = chain.map_or_else(new_handle, |&index| steps[index].lane);
                chain_ends.insert(steps.len());
                index_of.insert(handle, steps.len());
                steps.push(Step { node: handle, after, lane, work: node.work.clone() });
            }
            if steps.len() == before {
                return Err(Refusal::invalid("the graph's dependencies form a circle"));
            }
        }
        Ok(steps)
    }
}

impl Session {
    pub(super) fn create_graph(&mut self) -> Handle {
        self.graphs.add(NO_OWNER, Graph::default())
    }

    pub(super) fn clone_graph(&mut self, graph: Handle) -> Answer<Handle> {
        let nodes = &self.graphs.get(graph)?.0;
        let twin: HashMap<_, _> = nodes.keys().map(|&node| (node, new_handle())).collect();
        let clone = nodes.iter().map(|(handle, Node { after, work })| {
            let after = after.iter().map(|node| twin[node]).collect();
            (twin[handle], Node { after, work: work.clone() })
        });
        let clone = Graph(clone.collect());
        Ok(self.graphs.add(NO_OWNER, clone))
    }

    pub(super) fn destroy_graph(&mut self, graph: Handle) -> Answer<()> {
        if self.captures.is_filling(graph) {
            return Err(Refusal::new(code::ILLEGAL_STATE, "the graph is still being captured"));
        }
        let nodes = self.graphs.remove(graph)?.0;
        self.discard_scratch(nodes.values().map(|node| &node.work))
    }

    pub(super) fn destroy_executable(&mut self, executable: Handle) -> Answer<()> {
        let steps = self.executables.remove(executable)?.steps;
        self.discard_scratch(steps.iter().map(|step| &step.work))
    }

    /// Gives back what a destroyed graph both allocated and freed, unless a twin or held work may still use it.
    fn discard_scratch<'a>(&mut self, work: impl Iterator<Item = &'a Work> + Clone) -> Answer<()> {
        let allocated = |work: &Work| match work {
            Work::Allocate(address) => Some(*address),
            _ => None,
        };
        let mut scratch: BTreeSet<_> = work.clone().filter_map(allocated).collect();
        scratch
            .retain(|own| work.clone().any(|it| matches!(it, Work::Free(freed) if freed == own)));
        if scratch.is_empty() || !self.timeline.is_idle() {
            return Ok(());
        }
        let nodes = self.graphs.iter_mut().flat_map(|(_, graph)| graph.0.values());
        let steps = self.executables.iter_mut().flat_map(|(_, executable)| &executable.steps);
        let others = nodes.map(|node| &node.work).chain(steps.map(|step| &step.work));
        (&scratch - &others.filter_map(allocated).collect())
            .into_iter()
            .try_for_each(|address| self.discard_captured(address))
    }

    pub(super) fn add_node(
        &mut self,
        graph: Handle,
        after: Vec<Handle>,
        task: Task,
    ) -> Answer<Handle> {
        let work = self.prepare(self.working_context()?, task)?;
        let graph = self.graphs.get_mut(graph)?;
        graph.check_nodes(&after).map(|()| graph.add(after.into_iter().collect(), work))
    }

    pub(super) fn set_node(&mut self, executable: Handle, node: Handle, task: Task) -> Answer<()> {
        let new = self.prepare(self.working_context()?, task)?;
        let old = match executable {
            0 => self.work_of(node)?,
            _ => {
                let steps = &mut self.executables.get_mut(executable)?.steps;
                &mut steps.iter_mut().find(|step| step.node == node).ok_or_else(no_node)?.work
            }
        };
        if type_of(old) != type_of(&new) {
            return Err(Refusal::invalid("the node is of another type"));
        }
        *old = new;
        Ok(())
    }

    pub(super) fn node_type(&mut self, node: Handle) -> Answer<u64> {
        self.work_of(node).map(|work| type_of(work))
    }

    pub(super) fn instantiate(&mut self, graph: Handle, flags: u64) -> Answer<Handle> {
        if flags & !KNOWN_FLAGS != 0
            || flags & (AUTO_FREE | DEVICE_LAUNCH) == AUTO_FREE | DEVICE_LAUNCH
        {
            return Err(Refusal::invalid(format!("{flags:#x} is not a legal set of flags")));
        }
        let steps = self.graphs.get(graph)?.steps()?;
        Ok(self.executables.add(NO_OWNER, Executable { flags, steps, end: Clock::default() }))
    }

    pub(super) fn update_executable(&mut self, executable: Handle, graph: Handle) -> Answer<u64> {
        const TOPOLOGY_CHANGED: u64 = 2;
        const TYPE_CHANGED: u64 = 3;
        let (old, new) =
            (&mut self.executables.get_mut(executable)?.steps, self.graphs.get(graph)?.steps()?);
        if !old.iter().map(|step| &step.after).eq(new.iter().map(|step| &step.after)) {
            return Ok(TOPOLOGY_CHANGED);
        }
        if old.iter().zip(&new).any(|(old, new)| type_of(&old.work) != type_of(&new.work)) {
            return Ok(TYPE_CHANGED);
        }
        old.iter_mut().zip(new).for_each(|(old, new)| old.work = new.work);
        Ok(0)
    }

    pub(super) fn launch_graph(&mut self, handle: Handle, stream: Handle) -> Answer<()> {
        let stream = self.stream(stream)?;
        if self.is_capturing(stream)? {
            return Err(self.spoil_capture_in(stream, "launching a graph"));
        }
        let (site, mut start) = (self.site(stream)?, self.position(stream)?);
        let site = Site { name: format!("the graph that runs in {}", site.name).into(), ..site };
        let executable = self.executables.get(handle)?;
        start.join(&executable.end);
        let (mut ends, mut end) = (Vec::new(), start.clone());
        for Step { after, lane, work, .. } in executable.steps.clone() {
            let mut position = start.clone();
            after.iter().for_each(|&index| position.join(&ends[index]));
            let clock = self.issue(Site { lane, ..site.clone() }, position, work);
            end.join(&clock);
            ends.push(clock);
        }
        self.executables.get_mut(handle)?.end = end.clone();
        self.move_to(stream, end)
    }

    fn work_of(&mut self, node: Handle) -> Answer<&mut Work> {
        let found = self.graphs.iter_mut().find_map(|(_, graph)| graph.0.get_mut(&node));
        found.map(|node| &mut node.work).ok_or_else(no_node)
    }
}

/// `CUgraphNodeType`
fn type_of(work: &Work) -> u64 {
    match work {
        Work::Launch(_) => 0,
        Work::Copy(_) => 1,
        Work::Fill(_) => 2,
        Work::Host(_) => 3,
        Work::Nothing => 5,
        Work::Allocate(_) => 10,
        Work::Free(_) => 11,
    }
}

fn no_node() -> Refusal {
    Refusal::invalid("there is no such node")
}
