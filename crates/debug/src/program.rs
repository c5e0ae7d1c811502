//! PTX that is ready to be debugged, with its lines and its variables.

use crate::Answer;
use crate::dwarf::{DebugInfo, Variable};
use crate::flow::{self, Start};
use crate::types::{Scalar, Shape, TypeId};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use warplab_ptx::{Body, Instruction, Module, Op, Operand, Space};
use warplab_sim::observe::Origin;

/// A file's place in [`Program::files`], and a line of it.
pub type Line = (usize, u32);

/// Places in [`DebugInfo::variables`], each with whether that variable has a value.
pub(crate) type Scope = Vec<(usize, bool)>;

pub struct SourceFile {
    /// As the user would type it.
    pub path: String,
    /// Empty if the file is not at hand.
    pub text: String,
}

impl SourceFile {
    fn line(&self, number: u32) -> Option<&str> {
        self.text.lines().nth(number.checked_sub(1)? as usize)
    }

    fn is_attribute(&self, line: u32) -> bool {
        let code = self.line(line).and_then(|text| text.split("//").next()).unwrap_or("").trim();
        code.starts_with("#[") && code.find(']') == Some(code.len() - 1)
    }
}

pub struct Program {
    /// To be loaded in place of the module that it was made from.
    pub module: Arc<Module>,
    /// What the buffers hold, by their names. Any other is shown as `u32`.
    pub(crate) elements: HashMap<String, TypeId>,
    /// Those of the line table or, if there is none, the PTX itself.
    pub(crate) files: Vec<SourceFile>,
    pub(crate) info: DebugInfo,
    /// For each instruction of each function.
    starts: Vec<Vec<Option<Start>>>,
    /// Likewise, the variables in scope, once asked for: a condition asks in every thread.
    pub(crate) scopes: Vec<Vec<OnceLock<Scope>>>,
    /// Those that the kernel can reach.
    functions: Vec<usize>,
    kernel: usize,
    /// The kernel's first line.
    entry: Line,
}

impl Program {
    /// `ptx` is what `module` was read from. Only a debug build has its variables read, since
    /// another compiler's DWARF may be anything.
    pub fn new(
        module: &Module,
        kernel: usize,
        ptx: SourceFile,
        is_debug_build: bool,
        open: &dyn Fn(&str) -> Option<SourceFile>,
    ) -> Answer<Self> {
        let info = is_debug_build.then(|| DebugInfo::read(&ptx.text)).transpose();
        let info = info.map_err(|why| format!("cannot read the debug build's DWARF: {why}"))?;
        let info = info.unwrap_or_default();
        let (mut module, functions) = (module.clone(), module.reach(kernel).functions);
        let has_lines =
            module.functions[kernel].body.iter().any(|it| it.instructions[0].source.is_some());
        let file = |name: &String| {
            open(name).unwrap_or(SourceFile { path: name.clone(), text: String::new() })
        };
        let files = if has_lines { module.files.iter().map(file).collect() } else { vec![ptx] };
        let mut starts = vec![Vec::new(); module.functions.len()];
        for &index in &functions {
            let Some(body) = &mut module.functions[index].body else { continue };
            starts[index] = match has_lines {
                true => without_attributes(flow::line_starts(body), body, &files),
                false => flow::ptx_line_starts(body),
            };
            if !has_lines {
                body.instructions.iter_mut().for_each(|it| it.source = None);
            }
            ask_for_pauses(body, &starts[index], index == kernel);
        }
        if !has_lines {
            module.files.clear();
        }
        let (module, elements) = (Arc::new(module), HashMap::new());
        let scopes = starts.iter().map(|it| vec![OnceLock::new(); it.len()]).collect();
        let mut program = Self {
            module,
            elements,
            files,
            info,
            starts,
            scopes,
            functions,
            kernel,
            entry: (0, 0),
        };
        let entry = program.starts_in(kernel).next();
        program.entry = entry.ok_or("the kernel has no line to stop at")?;
        Ok(program)
    }

    /// A buffer holds what the kernel's parameter of that name points to, or else `given`.
    pub fn add_buffer(&mut self, name: &str, given: Scalar) {
        let (types, code) = (&self.info.types, &self.body(self.kernel).instructions);
        let is_meant = |it: &&Variable| {
            it.name == name && code.iter().any(|instruction| it.code.contains(&instruction.line))
        };
        let target = |variable: &Variable| match types.get(variable.ty).shape {
            Shape::Pointer(target) => Some(target),
            Shape::Slice(start) => match types.get(start).shape {
                Shape::Pointer(target) => Some(target),
                _ => None,
            },
            _ => None,
        };
        let declared = self.info.variables.iter().find(is_meant).and_then(target);
        let element = declared.filter(|&it| types.get(it).size > 0);
        self.elements.insert(name.into(), element.unwrap_or(TypeId::Scalar(given)));
    }

    pub(crate) fn body(&self, function: usize) -> &Body {
        self.module.functions[function].body.as_ref().expect("it has instructions")
    }

    pub(crate) fn instruction(&self, at: Origin) -> &Instruction {
        &self.body(at.function).instructions[at.instruction]
    }

    pub(crate) fn start(&self, at: Origin) -> Option<Start> {
        self.starts[at.function][at.instruction]
    }

    /// `None` inside a library.
    pub(crate) fn line(&self, at: Origin) -> Option<Line> {
        let instruction = self.instruction(at);
        match instruction.source {
            Some(source) => Some((source.file as usize, source.line)),
            None => self.module.files.is_empty().then_some((0, instruction.line)),
        }
    }

    pub(crate) fn place(&self, (file, line): Line) -> String {
        format!("{}:{line}", self.files[file].path)
    }

    pub(crate) fn text(&self, (file, line): Line) -> Option<&str> {
        self.files[file].line(line)
    }

    /// The line that `12`, `scan.rs:12` or a function's name means. A bare number is in `file`, or
    /// else in the kernel's.
    pub(crate) fn locate(&self, text: &str, file: Option<usize>) -> Answer<Line> {
        let (name, number) = text.rsplit_once(':').unwrap_or(("", text));
        match number.parse() {
            Ok(line) if name.is_empty() => self.with_code((file.unwrap_or(self.entry.0), line)),
            Ok(line) => self.with_code((self.file(name)?, line)),
            Err(_) => {
                let is_meant = |&&index: &&usize| {
                    let name = function_name(&self.module.functions[index].name);
                    name == text || name.ends_with(&format!("::{text}"))
                };
                let found = self
                    .functions
                    .iter()
                    .filter(is_meant)
                    .find_map(|&it| self.starts_in(it).next());
                found.ok_or(format!(
                    "`{text}` is no line's number, FILE:LINE, or function of this kernel"
                ))
            }
        }
    }

    /// By the end of its path, or by any path to it.
    pub(crate) fn file(&self, name: &str) -> Answer<usize> {
        let real = Path::new(name).canonicalize().ok();
        let is_meant = |&index: &usize| {
            let path = Path::new(&self.files[index].path);
            path.ends_with(name) || real.is_some() && path.canonicalize().ok() == real
        };
        let own: BTreeSet<_> = self.lines().map(|line| line.0).collect();
        let paths = || own.iter().map(|&it| &*self.files[it].path).collect::<Vec<_>>().join(", ");
        match own.iter().copied().filter(is_meant).collect::<Vec<_>>()[..] {
            [file] => Ok(file),
            [] => Err(format!("this kernel has no code from {name}, but from {}", paths())),
            _ => Err(format!("{name} could be several of {}; give more of its path", paths())),
        }
    }

    pub(crate) fn with_code(&self, wanted: Line) -> Answer<Line> {
        let lines: BTreeSet<_> =
            self.lines().filter(|it| it.0 == wanted.0).map(|it| it.1).collect();
        if lines.contains(&wanted.1) {
            return Ok(wanted);
        }
        let near =
            lines.range(..wanted.1).next_back().into_iter().chain(lines.range(wanted.1..).next());
        let near: Vec<_> = near.map(|line| format!("line {line}")).collect();
        Err(format!("{} has no code of this kernel; try {}", self.place(wanted), near.join(" or ")))
    }

    fn lines(&self) -> impl Iterator<Item = Line> {
        self.functions.iter().flat_map(|&function| self.starts_in(function))
    }

    fn starts_in(&self, function: usize) -> impl Iterator<Item = Line> {
        let starts = self.starts[function].iter().enumerate().filter(|(_, start)| start.is_some());
        starts.filter_map(move |(instruction, _)| self.line(Origin { function, instruction }))
    }
}

/// `#[kernel]` puts slices together on its own line, which is no code of the user's.
fn without_attributes(
    mut starts: Vec<Option<Start>>,
    body: &Body,
    files: &[SourceFile],
) -> Vec<Option<Start>> {
    for (start, instruction) in starts.iter_mut().zip(&body.instructions) {
        let Some(at) = instruction.source.filter(|_| start.is_some()) else { continue };
        if files.get(at.file as usize).is_some_and(|file| file.is_attribute(at.line)) {
            *start = None;
        }
    }
    starts
}

/// Before each line, each trap and the kernel's end; and after each access that others could see.
fn ask_for_pauses(body: &mut Body, starts: &[Option<Start>], is_kernel: bool) {
    let locals = flow::stack_pointer(body).map(Operand::Reg);
    for (instruction, start) in body.instructions.iter_mut().zip(starts) {
        let op = &instruction.op;
        let ends = matches!(op, Op::Trap | Op::Exit) || is_kernel && *op == Op::Return;
        instruction.pause.before = start.is_some() || ends;
        instruction.pause.after = match op {
            Op::Load { access, .. } | Op::Store { access, .. } | Op::Atomic { access, .. } => {
                access.space != Space::Param && Some(access.address.base) != locals
            }
            _ => matches!(op, Op::Async(_)),
        };
    }
}

/// A function's path, less its crate.
pub fn function_name(symbol: &str) -> String {
    let Some(path) = warplab_ptx::demangled(symbol) else { return symbol.into() };
    let is_rust = symbol.starts_with("_ZN") && symbol.contains("17h") && !path.starts_with('<');
    path.split_once("::").filter(|_| is_rust).map_or(&*path, |(_, rest)| rest).into()
}
