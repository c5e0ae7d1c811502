//! The forms that the sweep runs. Patterns spell out more than is valid, and the reader picks.

use warplab_ptx::{AluOp, BitOp, FloatOp, Type};

use super::{Form, class, stored};
use crate::conformance::suite::Rule;

pub const PURE: &str = "
    {mov,selp,and,or,xor,not,cnot,shl,shr,popc,clz,brev,bfind,bfind.shiftamt,bfe,bfi,fns,lop3}.TYPE
    {bmsk,szext,shf.l,shf.r}.{clamp,wrap}.TYPE  prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}
    {sad,rem}.TYPE  {mul,mad,mul24,mad24}.{lo,hi,wide}{,.sat}.TYPE  {dp4a,dp2a.lo,dp2a.hi}.{u32,s32}.{u32,s32}
    {add,sub,mul,fma,mad,div,rcp,sqrt,abs,neg,copysign}{,.rn,.rz,.rm,.rp}{,.ftz}{,.sat}.TYPE
    {min,max}{,.ftz}{,.NaN}.TYPE  testp.{finite,infinite,number,notanumber,normal,subnormal}.TYPE
    setp.{eq,ne,lt,le,gt,ge,lo,ls,hi,hs,equ,neu,ltu,leu,gtu,geu,num,nan}{,.ftz}.TYPE
    setp.{lt,geu}.{and,or,xor}.{s32,f32}  set.{le,neu}{,.xor}{,.ftz}.{u32,s32,f32}.{u16,s64,f32,f64}
    slct{,.ftz}.TYPE.{s32,f32}
    cvt{,.rn,.rz,.rm,.rp,.rni,.rzi,.rmi,.rpi}{,.ftz}{,.sat}.NUMBER.NUMBER
";

pub const PURE_HALVES: &str = "
    {add,sub,mul,fma,abs,neg}{,.rn}{,.ftz}{,.sat,.relu}.{f16,bf16}{,x2}
    {min,max}{,.ftz}{,.NaN}{,.xorsign.abs}.{f16,bf16}{,x2}  {min,max}{,.ftz}{,.NaN}.xorsign.abs.f32
    setp.{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan,lt.and,geu.xor}{,.ftz}.{f16,bf16}
    set.{le,neu}{,.xor}{,.ftz}.{u16,s16,u32,s32,f16,bf16,f16x2,bf16x2}.{f16,bf16}{,x2}
    set.{le,neu}{,.ftz}.{f16,bf16}.{u16,s32,s64,f32,f64}
    cvt{,.rn,.rz,.rm,.rp,.rni,.rzi,.rmi,.rpi}{,.ftz}{,.sat}.NUMBER.{f16,bf16}
    cvt{,.rn,.rz,.rm,.rp}{,.ftz}{,.sat}.{f16,bf16}.NUMBER
    cvt{,.rn,.rz,.rm,.rp,.rni,.rzi,.rmi,.rpi}{,.sat}.{f16,bf16}.{f16,bf16}
    cvt.{rn,rz}.{relu,satfinite,relu.satfinite}.{f16,bf16}.f32
    cvt.{rn,rz}{,.relu}{,.satfinite}.{f16x2,bf16x2}.f32
";

/// `a{b,c}` stands for `ab` and `ac`.
fn expand(pattern: &str) -> Vec<String> {
    let pattern = pattern.replace("TYPE", "{pred,b16,b32,b64,u16,u32,u64,s16,s32,s64,f32,f64}");
    let pattern = pattern.replace("NUMBER", "{u8,u16,u32,u64,s8,s16,s32,s64,f32,f64}");
    pattern.split(['{', '}']).fold(vec![String::new()], |starts, choices| {
        starts
            .iter()
            .flat_map(|start| choices.split(',').map(move |choice| format!("{start}{choice}")))
            .collect()
    })
}

/// Each with its number of sources.
pub fn pure(patterns: &str) -> Vec<(usize, Form)> {
    let opcodes = patterns.split_whitespace().flat_map(expand);
    let decoded = opcodes.filter_map(|opcode| Some((AluOp::named(&opcode)?, opcode)));
    decoded.map(|(op, opcode)| (op.signature().sources().len(), pure_form(op, opcode))).collect()
}

fn pure_form(op: AluOp, opcode: String) -> Form {
    let signature = op.signature();
    let operand = |(i, &ty): (usize, &Type)| match (op, i) {
        (AluOp::Bits(BitOp::Lop3, _), 3) => ", 0xB4".to_owned(),
        // A base beyond the word is undefined.
        (AluOp::Bits(BitOp::Fns, _), 1) => ", %bit".to_owned(),
        _ => format!(", %{}{i}", class(ty)),
    };
    let sources: String = signature.sources().iter().enumerate().map(operand).collect();
    let computes = matches!(op, AluOp::Float(op, ..) if op != FloatOp::Copysign)
        || matches!(op, AluOp::Convert(_));
    let result = signature.result;
    let rule = if computes && result.is_float() { Rule::Float(result) } else { Rule::Bits };
    Form { code: format!("{opcode} %{}4{sources};", class(result)), name: opcode, result, rule }
}

/// Forms with several steps or results. In a template, `OP` is each opcode of the pattern, `TY` its type, and
/// `%_0` to `%_3` the operands of that type. The result is left in register 4 of that type, or of the one named.
pub type Template = (&'static str, &'static str, Option<Type>, &'static str);

#[rustfmt::skip]
pub const TEMPLATES: &[Template] = &[
    ("{add.cc,addc,addc.cc}.{u32,s32,u64,s64}", "", None, "SET_CARRY OP %_4, %_0, %_1;"),
    ("{sub.cc,subc,subc.cc}.{u32,s32,u64,s64}", "", None, "SET_BORROW OP %_4, %_0, %_1;"),
    ("{mad.lo.cc,mad.hi.cc,madc.lo,madc.hi,madc.lo.cc,madc.hi.cc}.{u32,s32,u64,s64}", "", None, "SET_CARRY OP %_4, %_0, %_1, %_2;"),
    ("{add,addc}.cc.{u32,s32,u64,s64}", " carry", Some(Type::B32), "SET_CARRY OP %_4, %_0, %_1; addc.u32 %r4, 0, 0;"),
    ("{sub,subc}.cc.{u32,s32,u64,s64}", " borrow", Some(Type::B32), "SET_BORROW OP %_4, %_0, %_1; subc.u32 %r4, 0, 0;"),
    ("{mad,madc}.{lo,hi}.cc.{u32,s32,u64,s64}", " carry", Some(Type::B32), "SET_CARRY OP %_4, %_0, %_1, %_2; addc.u32 %r4, 0, 0;"),
    ("sub.cc.u32", " then addc", None, "OP %r4, %r0, %r1; addc.u32 %r4, 0, 0;"),
    ("setp.lt.{and,or,xor}.{s32,f32}", " complement", Some(Type::Pred), "OP %p5|%p4, %_0, %_1, !%p2;"),
    ("cvt.{s8,u8,s16,u16}.s32", " into 64 bits", Some(Type::B64), "OP %x4, %r0;"),
    ("cvt.s32.{s8,u8,s16,u16}", " from 64 bits", Some(Type::B32), "OP %r4, %x0;"),
    ("mov.b32", " packs", None, "OP %r4, {%h0, %h1};"),
    ("mov.b64", " packs two", None, "OP %x4, {%r0, %r1};"),
    ("mov.b64", " packs four", None, "OP %x4, {%h0, %h1, %h2, %h3};"),
    ("mov.b64", " unpacks two", Some(Type::B32), "OP {%r4, %r5}, %x0; sub.u32 %r4, %r4, %r5;"),
    ("mov.b64", " unpacks four", Some(Type::B16), "OP {_, %h4, _, %h5}, %x0; sub.u16 %h4, %h4, %h5;"),
    ("shfl.sync.{up,down,bfly,idx}.b32", "", None, "OP %r4, %r0, %r1, %r2, -1;"),
    ("shfl.sync.{up,down,bfly,idx}.b32", " in range", Some(Type::Pred), "OP %r4|%p4, %r0, %r1, %r2, -1;"),
    ("ld{,.volatile}{,.global,.shared}.{u8,u16,u32,u64,s8,s16,s32}", "", Some(Type::B64), "st.SPACE.b64 [CELL], %x0; OP %x4, [CELL];"),
    ("st{,.global,.shared,.local}.{u8,u16,u32,u64}", "", Some(Type::B64), "st.SPACE.b64 [CELL], %x0; OP [CELL], %x1; ld.SPACE.b64 %x4, [CELL];"),
    ("ld{,.global,.shared,.local}.v4.{s8,u16}", "", Some(Type::B32), "st.SPACE.v2.b32 [CELL], {%r0, %r1}; OP {%r5, %r4, %r6, %r7}, [CELL]; sub.u32 %r4, %r4, %r7;"),
    ("{atom,red}{,.global,.shared}.ATOMIC", "", None, "st.SPACE.TY [CELL], %_0; OP DESTINATION[CELL], %_1; ld.SPACE.TY %_4, [CELL];"),
    ("atom{,.global,.shared}.exch.{b32,b64}", "", None, "st.SPACE.TY [CELL], %_0; OP %_5, [CELL], %_1; ld.SPACE.TY %_4, [CELL]; xor.TY %_4, %_4, %_5;"),
    ("atom{,.global,.shared}.cas.{b16,b32,b64}", "", None, "st.SPACE.TY [CELL], %_0; OP %_5, [CELL], %_1, %_2; ld.SPACE.TY %_4, [CELL]; xor.TY %_4, %_4, %_5;"),
];

#[rustfmt::skip]
pub const HALF_TEMPLATES: &[Template] = &[
    ("setp.{eq,ne,lt,geu,num}{,.ftz}.f16x2", "", Some(Type::B32), "OP %p4|%p5, %_0, %_1; selp.b32 %r4, 1, 0, %p4; @%p5 add.u32 %r4, %r4, 2;"),
    ("setp.{eq,ne,lt,geu,num}.bf16x2", "", Some(Type::B32), "OP %p4|%p5, %_0, %_1; selp.b32 %r4, 1, 0, %p4; @%p5 add.u32 %r4, %r4, 2;"),
    ("setp.lt.{and,or,xor}.{f16x2,bf16x2}", "", Some(Type::B32), "OP %p4|%p5, %_0, %_1, !%p2; selp.b32 %r4, 1, 0, %p4; @%p5 add.u32 %r4, %r4, 2;"),
    ("cvt.{rn,rz,rm,rp}.f16.f32", " near 2^-16", Some(Type::F16), "mul.rn.f32 %f5, %f0, 0f37800000; OP %e4, %f5;"),
    ("cvt.{rn,rz,rm,rp}.f16.f32", " near 2^14", Some(Type::F16), "mul.rn.f32 %f5, %f0, 0f46800000; OP %e4, %f5;"),
    ("cvt.{rn,rz,rm,rp}.f16.f64", " near 2^-16", Some(Type::F16), "mul.rn.f64 %d5, %d0, 0d3EF0000000000000; OP %e4, %d5;"),
    ("{atom,red}{,.global,.shared}.add.noftz.{f16,bf16}{,x2}", "", None, "st.SPACE.TY [CELL], %_0; OP DESTINATION[CELL], %_1; ld.SPACE.TY %_4, [CELL];"),
];

const ATOMICS: &str = "{add.u32,add.s32,add.u64,add.f32,add.f64,inc.u32,dec.u32,min.u32,min.s32,min.u64,min.s64,\
    max.u32,max.s32,max.u64,max.s64,and.b32,and.b64,or.b32,or.b64,xor.b32,xor.b64}";

pub fn sequences(templates: &[Template]) -> Vec<Form> {
    let forms = templates.iter().flat_map(|&(pattern, suffix, result, template)| {
        expand(&pattern.replace("ATOMIC", ATOMICS)).into_iter().map(move |opcode| {
            let ty = opcode.rsplit('.').find_map(Type::named).unwrap();
            let result = result.unwrap_or(ty);
            let rule = if result.is_float() { Rule::Float(result) } else { Rule::Bits };
            Form { code: filled(template, &opcode, ty), name: opcode + suffix, result, rule }
        })
    });
    forms.collect()
}

fn filled(template: &str, opcode: &str, ty: Type) -> String {
    let space =
        ["shared", "local"].into_iter().find(|space| opcode.contains(space)).unwrap_or("global");
    template
        .replace("SET_CARRY", "add.cc.u32 %r5, %bit, -16;")
        .replace("SET_BORROW", "sub.cc.u32 %r5, %bit, 16;")
        .replace("DESTINATION", if opcode.starts_with("atom") { "%_5, " } else { "" })
        .replace("%_", &format!("%{}", class(ty)))
        .replace("CELL", &format!("%{space}_cell"))
        .replace("SPACE", space)
        .replace("TY", stored(ty).name())
        .replace("OP", opcode)
}
