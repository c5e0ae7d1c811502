//! From an expression to a place in memory, and from a place to its value.

use crate::Answer;
use crate::dwarf::Variable;
use crate::expression::Expression;
use crate::types::{Discriminant, Field, Scalar, Shape, Type, TypeId};
use crate::value::{Element, Value};
use crate::view::{Frame, View};
use warplab_sim::memory::{Region, RegionId, Space};
use warplab_sim::observe::Unreadable;

/// The elements shown of one array, and of each array inside it.
const MOST_ELEMENTS: [u64; 3] = [256, 32, 4];
const UNTYPED: TypeId = TypeId::Scalar(Scalar::Unsigned(4));

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub address: u64,
    pub ty: TypeId,
    /// For several of `ty` in a row.
    pub len: Option<u64>,
}

pub enum Operand {
    Place(Place),
    Value(Value),
}

impl View<'_> {
    pub fn print(&self, expression: &Expression) -> Answer<Value> {
        Ok(match self.evaluate(expression)? {
            Operand::Place(place) => self.read(place),
            Operand::Value(value) => value,
        })
    }

    pub fn place(&self, expression: &Expression) -> Answer<Place> {
        match self.evaluate(expression)? {
            Operand::Place(place) => Ok(place),
            Operand::Value(value) => Err(format!("{value} is not in memory")),
        }
    }

    pub fn size(&self, place: Place) -> u64 {
        self.program.info.types.get(place.ty).size.saturating_mul(place.len.unwrap_or(1))
    }

    /// The buffers, the module's variables and the shared arrays, by the names that reach them.
    pub fn memory(&self) -> Vec<(String, Space, Place)> {
        let named = |region: Region| {
            let (name, address) = (self.name(&region)?, region.base);
            let mut statics = self.program.info.statics.iter();
            let place = match statics.find(|it| it.symbol == *region.name) {
                Some(found) => Place { address, ty: found.ty, len: None },
                None => {
                    let ty = self.program.elements.get(&*region.name).copied().unwrap_or(UNTYPED);
                    Place {
                        address,
                        ty,
                        len: Some(region.size / self.program.info.types.get(ty).size),
                    }
                }
            };
            (region.size > 0).then_some((name, region.space, place))
        };
        let mut memory: Vec<_> =
            self.moment.paused.regions().into_iter().filter_map(named).collect();
        // Statics of different modules or functions may share a name, which then reaches none.
        let names: Vec<_> = memory.iter().map(|it| it.0.clone()).collect();
        let count = |names: &[String], name: &String| names.iter().filter(|&it| it == name).count();
        for (index, name) in names.iter().enumerate().filter(|it| count(&names, it.1) > 1) {
            memory[index].0 = format!("{name}_{}", count(&names[..=index], name));
        }
        memory
    }

    /// `None` for a thread's stack, and for a constant that the compiler made.
    fn name(&self, region: &Region) -> Option<String> {
        let name = warplab_ptx::variable_name(&region.name).replace(' ', "");
        let is_made_up = ["alloc_", "anon", "__unnamed", "vtable", "_$_", "switch_$_"]
            .iter()
            .any(|it| name.starts_with(it));
        match region.id {
            RegionId::Shared(index) if name.is_empty() || region.name.contains(' ') => {
                Some(format!("shared{index}"))
            }
            RegionId::Frame => None,
            _ => Some(name).filter(|name| !name.is_empty() && !is_made_up),
        }
    }

    pub fn variable(
        &self,
        frame: Frame,
        (variable, is_assigned): (&Variable, bool),
    ) -> Answer<Place> {
        let name = &variable.name;
        let slot = variable.slot.as_ref().ok_or_else(|| format!("`{name}` was optimised away"))?;
        if !is_assigned {
            return Err(format!("`{name}` has no value yet"));
        }
        let mut address = self.moment.paused.locals(frame.depth) + slot.offset;
        for offset in &slot.further {
            address = (self.bits(address, 8)? as u64).wrapping_add(*offset);
        }
        Ok(Place { address, ty: variable.ty, len: None })
    }

    pub fn register(&self, frame: Frame, name: &str) -> Answer<Value> {
        let body = self.program.body(frame.at.function);
        let found = body.register_names.iter().find(|named| &*named.1 == name);
        let &(register, _) =
            found.ok_or_else(|| format!("this function has no register {name}"))?;
        let bits = self.moment.paused.register(self.thread, frame.depth, register);
        let bits = bits.filter(|_| {
            crate::flow::is_written(
                body,
                register,
                frame.at.instruction + usize::from(self.has_done(frame)),
            )
        });
        let bits = bits.ok_or_else(|| format!("{name} has no value yet"))?;
        let ty = body.registers[register.0 as usize];
        let scalar = match ty.bytes() as u8 {
            _ if ty == warplab_ptx::Type::Pred => Scalar::Bool,
            8 if self.moment.paused.region(self.thread, bits).is_some() => {
                return Ok(self.pointer(bits, None));
            }
            size if ty.is_float() && !ty.is_half() => Scalar::Float(size),
            size if ty.is_signed() => Scalar::Signed(size),
            size => Scalar::Unsigned(size),
        };
        Ok(Value::Scalar(scalar, (bits & ty.mask()).into()))
    }

    /// Whether the frame's own instruction has run.
    fn has_done(&self, frame: Frame) -> bool {
        let (paused, at) = (self.moment.paused, self.moment.paused.at());
        let runs = at.warp == self.warp() && at.lanes >> self.lane() & 1 != 0;
        paused.is_after() && runs && frame.depth == at.callers.len()
    }

    fn named(&self, name: &str) -> Answer<Operand> {
        let frame = self.chosen_frame();
        if name.starts_with('%') {
            return self.register(frame?, name).map(Operand::Value);
        }
        let variables = frame.as_ref().map(|&frame| self.variables(frame)).unwrap_or_default();
        if let Some(&found) = variables.iter().find(|it| it.0.name == name) {
            return self.variable(frame?, found).map(Operand::Place);
        }
        let memory = self.memory();
        if let Some(found) = memory.iter().find(|it| it.0 == name) {
            return Ok(Operand::Place(found.2));
        }
        let place = self.program.place(frame?.line);
        let names = variables.iter().map(|it| &it.0.name).chain(memory.iter().map(|it| &it.0));
        let mut names: Vec<_> = names.map(String::as_str).collect();
        names.sort_unstable();
        names.dedup();
        let names = names.join(", ");
        Err(match self.program.info.variables.is_empty() {
            true => format!(
                "no `{name}`: this PTX has no variables, only registers such as %r1, and {names}"
            ),
            false => format!("no `{name}` is in scope at {place}, which has {names}"),
        })
    }

    fn evaluate(&self, expression: &Expression) -> Answer<Operand> {
        let number = |it: i128| Operand::Value(Value::Scalar(Scalar::Signed(16), it as u128));
        let scalar = |kind, bits| Ok(Operand::Value(Value::Scalar(kind, bits)));
        Ok(Operand::Place(match expression {
            Expression::Number(value) => return Ok(number(*value)),
            Expression::Float(value) => return scalar(Scalar::Float(8), value.to_bits().into()),
            Expression::Bool(value) => return scalar(Scalar::Bool, (*value).into()),
            Expression::Compare(..)
            | Expression::Not(_)
            | Expression::And(..)
            | Expression::Or(..) => return scalar(Scalar::Bool, self.holds(expression)?.into()),
            Expression::Name(name) => return self.named(name),
            Expression::Arithmetic(left, operator, right) => {
                let (left, right) = (self.integer(left)?, self.integer(right)?);
                let power = u32::try_from(right).ok().and_then(|it| 2_i128.checked_pow(it));
                let result = match *operator {
                    "+" => left.checked_add(right),
                    "-" => left.checked_sub(right),
                    "*" => left.checked_mul(right),
                    "/" => left.checked_div(right),
                    "%" => left.checked_rem(right),
                    "&" => Some(left & right),
                    "|" => Some(left | right),
                    "^" => Some(left ^ right),
                    "<<" => power.and_then(|power| left.checked_mul(power)),
                    _ => power.map(|power| left.div_euclid(power)),
                };
                return result
                    .map(number)
                    .ok_or_else(|| format!("{left} {operator} {right} has no value"));
            }
            Expression::Len(whole) => {
                let whole = self.referent(self.place(whole)?)?;
                let no_run = || Err(format!("{} is no slice or array", self.read(whole)));
                return Ok(number(self.run(whole).unwrap_or_else(no_run)?.len.unwrap_or(0).into()));
            }
            Expression::Deref(pointer) => {
                let pointer = self.place(pointer)?;
                match self.program.info.types.get(pointer.ty).shape {
                    Shape::Slice(_) if pointer.len.is_none() => pointer,
                    _ => self.part(pointer, 0, None, false)?,
                }
            }
            Expression::Index(whole, index) => {
                self.part(self.place(whole)?, self.integer(index)?, None, true)?
            }
            Expression::Range(whole, first, end) => {
                self.part(self.place(whole)?, self.integer(first)?, Some(self.integer(end)?), true)?
            }
            Expression::Field(whole, name) => {
                let whole = self.referent(self.place(whole)?)?;
                let fields = self.parts(whole);
                let field = fields.iter().find(|field| field.0 == *name).map(|field| field.1);
                field.ok_or_else(|| format!("{} has no field `{name}`", self.read(whole)))?
            }
        }))
    }

    fn integer(&self, expression: &Expression) -> Answer<i128> {
        let value = self.print(expression)?;
        value.integer().ok_or_else(|| format!("{value} is no integer"))
    }

    /// `None` for anything but a pointer.
    pub fn pointee(&self, place: Place) -> Option<Answer<Place>> {
        let Shape::Pointer(ty) = self.program.info.types.get(place.ty).shape else { return None };
        let target = |address| Place { address: address as u64, ty, len: None };
        place.len.is_none().then(|| self.bits(place.address, 8).map(target))
    }

    /// What lies behind any number of pointers.
    fn referent(&self, place: Place) -> Answer<Place> {
        self.pointee(place).map_or(Ok(place), |target| self.referent(target?))
    }

    /// An array or a slice, as its elements.
    pub fn run(&self, place: Place) -> Option<Answer<Place>> {
        match self.program.info.types.get(place.ty).shape {
            _ if place.len.is_some() => Some(Ok(place)),
            Shape::Array(ty, len) => Some(Ok(Place { ty, len: Some(len), ..place })),
            Shape::Slice(ty) => Some(self.pointee(Place { ty, ..place })?.and_then(|first| {
                Ok(Place {
                    len: Some(self.bits(place.address.wrapping_add(8), 8)? as u64),
                    ..first
                })
            })),
            _ => None,
        }
    }

    /// An element or a range of them. With `is_index`, a reference to an array stands for the array.
    fn part(&self, whole: Place, first: i128, end: Option<i128>, is_index: bool) -> Answer<Place> {
        let is_reference = self.program.info.types.get(whole.ty).name.starts_with('&');
        let run = match (self.run(whole), self.pointee(whole)) {
            (Some(run), _) => run?,
            (_, Some(target)) if is_index && is_reference => {
                return self.part(target?, first, end, true);
            }
            (_, Some(target)) => target?,
            _ => return Err(format!("{} is no pointer, slice or array", self.read(whole))),
        };
        let last = end.unwrap_or(first.saturating_add(1));
        let len = last.checked_sub(first).and_then(|len| u64::try_from(len).ok());
        let len = len.ok_or(format!("{first}..{last} is no range of elements"))?;
        if let Some(all) = run.len.filter(|&all| first < 0 || last > all.into()) {
            let index = end.map_or(first.to_string(), |end| format!("{first}..{end}"));
            return Err(format!("the index is {index}, but the length is {all}"));
        }
        let offset = first.checked_mul(self.program.info.types.get(run.ty).size.into());
        // Any further, and it could land in another buffer.
        let offset = offset.filter(|it| it.unsigned_abs() < 1 << 38);
        let offset = offset.ok_or(format!("element {first} is far out of bounds"))?;
        let part = Place {
            address: run.address.wrapping_add(offset as u64),
            ty: run.ty,
            len: end.map(|_| len),
        };
        let region = |address| self.moment.paused.region(self.thread, address).map(|it| it.base);
        match region(run.address) == region(part.address) {
            true => Ok(part),
            false => Err(format!("element {first} is far out of bounds")),
        }
    }

    /// The fields of a struct, or of an enum's present variant.
    pub fn parts(&self, place: Place) -> Vec<(String, Place)> {
        match self.program.info.types.get(place.ty).shape {
            _ if place.len.is_some() => Vec::new(),
            Shape::Struct(fields) => {
                fields.iter().map(|it| (it.name.clone(), field_of(place, it))).collect()
            }
            Shape::Enum { tag, variants } => {
                self.variant(place, tag, variants).map(|it| self.parts(it)).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    fn variant(
        &self,
        place: Place,
        tag: Option<Field>,
        variants: Vec<(Option<Discriminant>, Field)>,
    ) -> Answer<Place> {
        let Some(tag) = tag.map(|tag| field_of(place, &tag)) else {
            // DWARF lists the variants that can have no value too, and does not mark them.
            let [(_, only)] = &variants[..] else { return Err("it has no tag to read".into()) };
            return Ok(field_of(place, only));
        };
        let Type { size, shape, .. } = self.program.info.types.get(tag.ty);
        if size > 8 {
            return Err("its tag is too wide to read".into());
        }
        let bits = self.bits(tag.address, size)?;
        let is_signed = matches!(shape, Shape::Scalar(Scalar::Signed(_)));
        let fits = |it: Discriminant| {
            low_bytes(if is_signed { it.signed } else { it.unsigned }, size) == bits
        };
        let numbered = variants.iter().find(|it| it.0.is_some_and(fits));
        let found = numbered.or(variants.iter().find(|it| it.0.is_none()));
        Ok(field_of(place, &found.ok_or("no valid variant")?.1))
    }

    pub fn read(&self, place: Place) -> Value {
        self.read_within(place, 0).unwrap_or_else(Value::Unavailable)
    }

    /// `lists` is how many it lies inside.
    fn read_within(&self, place: Place, lists: usize) -> Answer<Value> {
        let ty = self.program.info.types.get(place.ty);
        let inner =
            |place, lists| self.read_within(place, lists).unwrap_or_else(Value::Unavailable);
        if let Some(run) = self.run(place) {
            let (run, most) = (run?, MOST_ELEMENTS.get(lists).copied().unwrap_or(1));
            let (len, size) = (run.len.unwrap_or(0), self.size(Place { len: None, ..run }));
            let addresses = (0..len.min(most)).map(|index| run.address.wrapping_add(index * size));
            if ty.name == "&str" && place.len.is_none() {
                let bytes: Answer<Vec<_>> =
                    addresses.map(|at| Ok(self.bits(at, 1)? as u8)).collect();
                let more = if len > most { "..." } else { "" };
                return Ok(Value::Text(format!("{}{more}", String::from_utf8_lossy(&bytes?))));
            }
            if lists > MOST_ELEMENTS.len() {
                return Ok(Value::List(Vec::new(), len));
            }
            let element = |address| inner(Place { address, len: None, ..run }, lists + 1);
            return Ok(Value::List(addresses.map(element).collect(), len));
        }
        Ok(match ty.shape {
            Shape::Scalar(scalar) => Value::Scalar(scalar, self.bits(place.address, ty.size)?),
            Shape::Pointer(target) => {
                self.pointer(self.bits(place.address, 8)? as u64, Some(target))
            }
            Shape::Struct(_) => {
                let fields =
                    self.parts(place).into_iter().map(|(name, it)| (name, inner(it, lists)));
                let name = ty.name.split(['<', '(']).next().unwrap_or_default();
                Value::Record(name.into(), fields.collect())
            }
            Shape::Enum { tag, variants } => inner(self.variant(place, tag, variants)?, lists),
            Shape::Names(names) => {
                let bits = self.bits(place.address, ty.size)?;
                let found = names.into_iter().find(|it| low_bytes(it.0, ty.size) == bits);
                Value::Record(found.ok_or("no valid variant")?.1, Vec::new())
            }
            _ => return Err("a type that cannot be shown".into()),
        })
    }

    /// With no `target`, it counts in the buffer's own elements.
    fn pointer(&self, address: u64, target: Option<TypeId>) -> Value {
        let element = self.moment.paused.region(self.thread, address).and_then(|region| {
            let own = self.program.elements.get(&*region.name).copied();
            let ty = own.or(target).unwrap_or(UNTYPED);
            let size = self.program.info.types.get(ty).size.max(1) as i64;
            let offset = region.offset(address);
            let (index, bytes) = (offset.div_euclid(size), offset.rem_euclid(size));
            Some(Element {
                buffer: self.name(&region)?,
                index,
                bytes,
                is_inside: region.holds(address, 1),
            })
        });
        Value::Pointer { address, target: element }
    }

    fn bits(&self, address: u64, size: u64) -> Answer<u128> {
        (0..size.min(16)).rev().try_fold(0, |bits, at| {
            match self.moment.paused.byte(self.thread, address.wrapping_add(at)) {
                Ok(byte) => Ok(bits << 8 | u128::from(byte)),
                Err(Unreadable::Outside) => Err("out of bounds".into()),
                Err(Unreadable::Undefined) => Err("uninitialised".into()),
            }
        })
    }
}

fn field_of(whole: Place, field: &Field) -> Place {
    Place { address: whole.address.wrapping_add(field.offset), ty: field.ty, len: None }
}

fn low_bytes(number: u64, size: u64) -> u128 {
    u128::from(number) & ((1 << (8 * size.min(8))) - 1)
}
