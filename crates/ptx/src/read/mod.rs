//! The reader: one pass over the text, then one over the line table.

mod body;
mod constant;
mod cursor;
mod declaration;
mod decode;
mod function;
mod initialiser;
mod legality;
mod lexer;
mod lines;
mod operands;
mod scope;

use std::collections::{HashMap, HashSet};

use cursor::{Cursor, Parsed};
pub use decode::instruction_names;
use lexer::{Kind, Token};
use lines::LineTable;

use crate::{Module, ParseError, Space, Symbol, Target, limits};

/// Reads a module. An instruction that Warplab does not implement is no error here: see [`Module::runnable`].
pub fn parse(text: &str) -> Result<Module, ParseError> {
    if text.len() > limits::TEXT_BYTES {
        let message =
            format!("the file is larger than the limit of {} MiB", limits::TEXT_BYTES >> 20);
        return Err(ParseError { line: 1, column: 1, message });
    }
    let mut reader = Reader {
        cursor: Cursor::new(text),
        module: Module::default(),
        symbols: HashMap::new(),
        lines: LineTable::default(),
        legal_opcodes: HashSet::new(),
        global_bytes: 0,
        constant_bytes: 0,
        initialised_bytes: 0,
    };
    reader.header()?;
    while reader.cursor.token.kind != Kind::End {
        reader.item()?;
    }
    reader.lines.apply(&mut reader.module);
    Ok(reader.module)
}

struct Reader<'t> {
    cursor: Cursor<'t>,
    module: Module,
    /// The names at module scope.
    symbols: HashMap<&'t str, Symbol>,
    lines: LineTable,
    /// Those that [`legality`] has passed already.
    legal_opcodes: HashSet<&'t str>,
    global_bytes: u64,
    constant_bytes: u64,
    initialised_bytes: u64,
}

impl<'t> Reader<'t> {
    fn header(&mut self) -> Parsed {
        let cursor = &mut self.cursor;
        if !cursor.eat(".version") {
            let message =
                "this is not PTX, which is text that starts with `.version`; `nvcc -ptx` writes it";
            return Err(cursor.error(cursor.token, message));
        }
        let token = cursor.take(Kind::Number, "a version such as 7.8")?;
        let version =
            token.text.split_once('.').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        self.module.version =
            version.ok_or_else(|| cursor.fault(token, "is not a version such as 7.8"))?;

        cursor.expect(".target")?;
        let token = cursor.name()?;
        let target = Target::named(token.text);
        self.module.target =
            target.ok_or_else(|| cursor.fault(token, "is not a target such as sm_70"))?;
        if let Some(version) = self.module.target.introduced().filter(|&v| v > self.module.version)
        {
            return Err(cursor.fault(token, &legality::too_new(version, self.module.version)));
        }
        while cursor.eat(",") {
            cursor.name()?;
        }

        if !(cursor.eat(".address_size") && cursor.eat("64")) {
            return Err(cursor.expected("`.address_size 64` (32-bit PTX is not supported)"));
        }
        Ok(())
    }

    fn item(&mut self) -> Parsed {
        self.cursor.spend(1)?;
        let external = self.cursor.eat(".extern");
        while [".visible", ".weak", ".common"].iter().any(|linkage| self.cursor.eat(linkage)) {}
        let token = self.cursor.take(Kind::Directive, "a directive such as `.entry`")?;
        match token.text {
            ".entry" => self.function(true),
            ".func" => self.function(false),
            ".alias" => self.alias(),
            ".global" | ".tex" => self.module_variables(Space::Global, external),
            ".const" => self.module_variables(Space::Const, external),
            ".shared" => self.module_variables(Space::Shared, external),
            ".file" => self.lines.file(&mut self.cursor),
            ".section" => self.cursor.skip_past("}"),
            ".pragma" => self.cursor.skip_past(";"),
            _ => Err(self.cursor.fault(token, "is not allowed outside a function")),
        }
    }

    fn module_variables(&mut self, space: Space, external: bool) -> Parsed {
        let element = self.cursor.element()?;
        loop {
            let (shape, variable) = self.variable(space, element, external)?;
            let index = match self.symbols.get(shape.name.text) {
                Some(&Symbol::Variable(i)) if self.module.variables[i as usize].external => {
                    self.module.variables[i as usize] = variable;
                    i
                }
                _ => {
                    let index = self.module.variables.len() as u32;
                    self.declare(shape.name, Symbol::Variable(index))?;
                    self.module.variables.push(variable);
                    index
                }
            };
            self.initialiser(index, &shape)?;
            if !self.cursor.eat(",") {
                return self.cursor.expect(";");
            }
        }
    }

    fn declare(&mut self, name: Token<'t>, symbol: Symbol) -> Parsed {
        match self.symbols.insert(name.text, symbol) {
            Some(_) => Err(self.cursor.fault(name, "is declared twice")),
            None => Ok(()),
        }
    }
}
