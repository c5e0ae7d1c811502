//! The tree of scopes and variables that an editor unfolds.

use crate::Answer;
use crate::evaluate::Place;
use crate::expression::Expression;
use crate::lanes::INACTIVE;
use crate::report;
use crate::value::Value;
use crate::view::View;
use serde_json::{Value as Json, json};
use warplab_grid::WARP_SIZE;

/// The elements of an array that one request gets, unless it asks for a page.
const MOST_CHILDREN: u64 = 1000;

#[derive(Clone)]
enum Node {
    Locals,
    /// The same variables, each across the warp.
    Lanes,
    Across(Expression),
    Memory,
    Registers,
    Parts(Place),
}

/// What has been handed out since the last stop. A reference counts from 1.
#[derive(Default)]
pub struct Tree(Vec<(u32, usize, Node)>);

impl Tree {
    fn reference(&mut self, view: &View, node: Node) -> usize {
        self.0.push((view.thread, view.frame, node));
        self.0.len()
    }

    pub fn scopes(&mut self, view: &View) -> Vec<Json> {
        let scopes = [
            (format!("Lane {}", view.lane()), Node::Locals),
            ("All lanes".into(), Node::Lanes),
            ("Memory".into(), Node::Memory),
            ("Registers".into(), Node::Registers),
        ];
        let scope = |(name, node): (String, Node)| {
            let expensive = matches!(node, Node::Registers);
            json!({ "name": name, "variablesReference": self.reference(view, node), "expensive": expensive })
        };
        scopes.into_iter().map(scope).collect()
    }

    pub fn children(&mut self, stop: &View, arguments: &Json) -> Answer<Vec<Json>> {
        let number = |name: &str| arguments[name].as_u64().unwrap_or(0);
        let found = self.0.get((number("variablesReference") as usize).wrapping_sub(1));
        let (thread, frame, node) =
            found.cloned().ok_or("that variable is from an earlier stop")?;
        let view = &View { thread, frame, ..*stop };
        let frame = view.chosen_frame();
        let places: Vec<(String, Answer<Place>)> = match node {
            Node::Locals => {
                let frame = frame?;
                view.variables(frame)
                    .into_iter()
                    .map(|it| (it.0.name.clone(), view.variable(frame, it)))
                    .collect()
            }
            Node::Memory => view.memory().into_iter().map(|it| (it.0, Ok(it.2))).collect(),
            Node::Parts(place) => match (view.run(place).transpose()?, view.pointee(place)) {
                (Some(_), _) if arguments["filter"] == "named" => Vec::new(),
                (Some(run), _) => {
                    let (start, size) = (number("start"), view.size(Place { len: None, ..run }));
                    let count =
                        Some(number("count")).filter(|&count| count > 0).unwrap_or(MOST_CHILDREN);
                    let indices = (start..run.len.unwrap_or(0)).take(count as usize);
                    let element = |index: u64| Place {
                        address: run.address.wrapping_add(index.wrapping_mul(size)),
                        len: None,
                        ..run
                    };
                    indices.map(|index| (format!("[{index}]"), Ok(element(index)))).collect()
                }
                (None, Some(target)) => vec![("*".into(), target)],
                (None, None) => view.parts(place).into_iter().map(|it| (it.0, Ok(it.1))).collect(),
            },
            Node::Lanes => {
                let variables = view.variables(frame?).into_iter();
                return Ok(variables.map(|it| self.across(view, &it.0.name)).collect());
            }
            Node::Across(expression) => {
                let active = view.active();
                let lane = |lane: u32| match (format!("lane {lane}"), view.of_lane(lane)) {
                    (name, _) if active >> lane & 1 == 0 => leaf(&name, "inactive"),
                    (name, lane) => self.variable(&lane, &name, lane.place(&expression)),
                };
                return Ok((0..WARP_SIZE).map(lane).collect());
            }
            Node::Registers => {
                let frame = frame?;
                let names = view.program.body(frame.at.function).register_names.iter();
                let register = |name: &str| Some(leaf(name, view.register(frame, name).ok()?));
                return Ok(names.filter_map(|named| register(&named.1)).collect());
            }
        };
        Ok(places.into_iter().map(|(name, place)| self.variable(view, &name, place)).collect())
    }

    pub fn variable(&mut self, view: &View, name: &str, place: Answer<Place>) -> Json {
        let place = match place {
            Ok(place) => place,
            Err(why) => return leaf(name, Value::Unavailable(why)),
        };
        let mut variable = leaf(name, view.read(place));
        let len = view.run(place).and_then(|run| run.ok()?.len);
        if len.is_some() || view.pointee(place).is_some() || !view.parts(place).is_empty() {
            variable["variablesReference"] = self.reference(view, Node::Parts(place)).into();
        }
        if let Some(len) = len {
            variable["indexedVariables"] = len.min(i32::MAX as u64).into();
        }
        variable
    }

    fn across(&mut self, view: &View, name: &str) -> Json {
        let expression = Expression::Name(name.into());
        let cells = report::row(view, &expression).into_iter().map(|value| match value {
            None => INACTIVE.into(),
            Some(Value::List(..) | Value::Record(..)) => "..".into(),
            Some(value) => value.to_string(),
        });
        let mut variable = leaf(name, cells.collect::<Vec<String>>().join(" "));
        variable["variablesReference"] = self.reference(view, Node::Across(expression)).into();
        variable
    }
}

pub fn leaf(name: &str, value: impl ToString) -> Json {
    json!({ "name": name, "value": value.to_string(), "variablesReference": 0 })
}
