//! Every form of every exact instruction, each on its own and on the same operands.

mod forms;
mod inputs;

use warplab_ptx::Type;

use super::suite::{HEADER, Launch, Part, Rule, Suite};
use inputs::THREADS;

/// Code that reads registers 0 to 3 of any class, and leaves its result in register 4 of the result's class.
struct Form {
    name: String,
    code: String,
    result: Type,
    rule: Rule,
}

const CLASSES: [Type; 10] = {
    use Type::*;
    [Pred, B16, B32, B64, F32, F64, F16, BF16, F16x2, BF16x2]
};

/// The type with which a value is declared, loaded and stored.
fn stored(ty: Type) -> Type {
    match ty {
        _ if ty.is_pair() => Type::B32,
        _ if ty.is_half() => Type::B16,
        _ => ty,
    }
}

/// The letter that starts the names of registers for a type.
fn class(ty: Type) -> char {
    match (ty, ty.bits()) {
        (Type::Pred, _) => 'p',
        (Type::F32, _) => 'f',
        (Type::F64, _) => 'd',
        (Type::F16, _) => 'e',
        (Type::BF16, _) => 'b',
        (Type::F16x2, _) => 'E',
        (Type::BF16x2, _) => 'B',
        (_, 64) => 'x',
        (_, 32) => 'r',
        _ => 'h',
    }
}

/// Halves are apart, since much of bf16 needs sm_90.
pub fn suites() -> [Suite; 2] {
    const HOPPER: &str = ".version 8.1\n.target sm_90\n.address_size 64\n";
    [
        suite("sweep", HEADER, &CLASSES[..6], forms::PURE, forms::TEMPLATES),
        suite("halves", HOPPER, &CLASSES, forms::PURE_HALVES, forms::HALF_TEMPLATES),
    ]
}

fn suite(
    name: &str,
    header: &str,
    classes: &[Type],
    pure: &str,
    templates: &[forms::Template],
) -> Suite {
    let (unary, others): (Vec<_>, Vec<_>) =
        forms::pure(pure).into_iter().partition(|&(sources, _)| sources == 1);
    let [unary, others] =
        [unary, others].map(|forms| forms.into_iter().map(|(_, form)| form).collect());
    let mut ptx = classes.iter().fold(header.to_owned(), |ptx, &ty| ptx + &table(ty));
    let mut launch = |kernel: &str, flags, threads, forms: Vec<Form>| {
        ptx += &entry(kernel, threads, classes, &forms);
        let parts = forms.into_iter().map(|Form { name, rule, .. }| Part { name, rule }).collect();
        Launch { kernel: kernel.into(), flags, parts, part_words: threads }
    };
    let launches = vec![
        launch("unary", "--grid 2 --block 256 --no-checks", 512, unary),
        launch("binary", "--grid 8 --block 256 --no-checks", THREADS, others),
        launch(
            "sequences",
            "--grid 8 --block 256 --no-checks",
            THREADS,
            forms::sequences(templates),
        ),
    ];
    Suite { name: name.into(), ptx, launches }
}

fn table(ty: Type) -> String {
    let words: Vec<_> =
        inputs::operands(ty).as_flattened().iter().map(|word| format!("{word:#x}")).collect();
    format!(".global .u64 operands_{}[{}] = {{{}}};\n", class(ty), words.len(), words.join(","))
}

fn entry(kernel: &str, threads: usize, classes: &[Type], forms: &[Form]) -> String {
    let loads: String = classes.iter().copied().map(load_operands).collect();
    let steps = forms.iter().enumerate().map(|(row, form)| {
        let (result, place) = (form.result, format!("[%column+{}]", 8 * row * threads));
        let store = match class(result) {
            'p' => format!("@%p4 st.global.b32 {place}, 1;"),
            letter => format!("st.global.b{} {place}, %{letter}4;", result.bits().max(16)),
        };
        format!("{} {store}\n", form.code)
    });
    let steps: String = steps.collect();
    format!(
        ".global .u64 {kernel}_cells[{threads}];
        .entry {kernel}(.param .u64 buffer) .maxntid 256 {{
            .reg .u32 %bit, %id, %block;
            .reg .u64 %column, %at, %global_cell, %shared_cell, %local_cell;
            .shared .u64 shared_cells[256];
            .local .u64 local_cell;
            mov.u32 %id, %tid.x;
            mov.u64 %shared_cell, shared_cells;
            mad.wide.u32 %shared_cell, %id, 8, %shared_cell;
            mov.u64 %local_cell, local_cell;
            mov.u32 %block, %ctaid.x;
            mad.lo.u32 %id, %block, 256, %id;
            cvta.global.u64 %global_cell, {kernel}_cells;
            mad.wide.u32 %global_cell, %id, 8, %global_cell;
            ld.param.u64 %column, [buffer];
            mad.wide.u32 %column, %id, 8, %column;
            {loads}
            and.b32 %bit, %r3, 31;
            {steps}
        }}\n"
    )
}

fn load_operands(ty: Type) -> String {
    let (letter, name) = (class(ty), stored(ty).name());
    let load = |i: usize| match ty {
        Type::Pred => format!("ld.global.u32 %bit, [%at+{}]; setp.ne.u32 %p{i}, %bit, 0;\n", 8 * i),
        _ => format!("ld.global.{name} %{letter}{i}, [%at+{}];\n", 8 * i),
    };
    let loads = [0, 1, 2, 3].map(load).concat();
    format!(
        ".reg .{name} %{letter}<8>; mov.u64 %at, operands_{letter}; mad.wide.u32 %at, %id, 32, %at;\n{loads}"
    )
}
