//! cuda_std's attribute macros, for rustc's own GPU target.
//!
//! This is compiled in place of cuda_std_macros and on its dependencies, so it must suit syn 1 and
//! syn 2. A function's body may hold syntax newer than either, and is never parsed.

#![feature(allow_internal_unstable)]
#![allow(internal_features)]

use proc_macro::TokenStream;
use proc_macro2::{Delimiter, Group, Ident, TokenStream as Tokens, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Error, FnArg, Pat, ReturnType, Signature, Type, Visibility};

struct Function {
    attributes: Vec<Attribute>,
    visibility: Visibility,
    signature: Signature,
    body: Group,
}

fn function(input: ParseStream) -> syn::Result<Function> {
    let attributes = Attribute::parse_outer(input)?;
    Ok(Function {
        attributes,
        visibility: input.parse()?,
        signature: input.parse()?,
        body: input.parse()?,
    })
}

/// An entry point with the parameters that rustc_codegen_nvvm gives it: a slice is two.
#[proc_macro_attribute]
#[allow_internal_unstable(abi_ptx)]
pub fn kernel(_hints: TokenStream, item: TokenStream) -> TokenStream {
    function.parse(item).and_then(entry).unwrap_or_else(|fault| fault.to_compile_error()).into()
}

fn entry(Function { attributes, visibility, signature, body }: Function) -> syn::Result<Tokens> {
    let Signature { ident: name, generics, unsafety, .. } = &signature;
    if unsafety.is_none() {
        return Err(Error::new(name.span(), "a kernel must be an `unsafe fn`"));
    }
    if generics.type_params().count() + generics.const_params().count() > 0 {
        return Err(Error::new(
            name.span(),
            "a kernel cannot be generic; let it call a function that is",
        ));
    }
    if let ReturnType::Type(_, result) = &signature.output {
        return Err(Error::new(result.span(), "a kernel returns nothing; write through a pointer"));
    }
    let (mut parameters, mut prologue) = (Vec::new(), Vec::new());
    for (number, input) in signature.inputs.iter().enumerate() {
        let input = match input {
            FnArg::Typed(input) => input,
            FnArg::Receiver(_) => return Err(Error::new(input.span(), "a kernel takes no `self`")),
        };
        let (pattern, written) = (&input.pat, &input.ty);
        if let Some(element) = slice_element(written)? {
            // The debugger knows a slice for an argument by this name.
            let mut start = match &**pattern {
                Pat::Ident(named) => format_ident!("__start_{}", named.ident),
                _ => format_ident!("__start{}", number),
            };
            let len = format_ident!("__len{}", number);
            start.set_span(len.span());
            parameters.push(quote!(#start: *const #element, #len: usize));
            prologue.push(quote!(let #pattern: #written = unsafe { &*::core::ptr::slice_from_raw_parts(#start, #len) };));
        } else {
            parameters.push(quote!(#input));
            prologue.push(
                quote_spanned!(written.span()=> let _ = kernel_parameter_must_be_copy::<#written>;),
            );
            prologue.push(refuse_hidden_slice(written));
        }
    }
    let (prologue, kept) = (quote!(#(#prologue)*), kept(name));
    let (inner_attributes, statements) = split_inner_attributes(body.stream());
    let mut block = Group::new(
        Delimiter::Brace,
        quote!(#inner_attributes fn kernel_parameter_must_be_copy<T: Copy>() {} #prologue #statements),
    );
    block.set_span(body.span());
    Ok(quote! {
        #kept
        #(#attributes)* #[unsafe(no_mangle)] #[allow(improper_gpu_kernel_arg)]
        #visibility #unsafety extern "ptx-kernel" fn #name #generics(#(#parameters),*) #block
    })
}

fn slice_element(written: &Type) -> syn::Result<Option<&Type>> {
    const ALIASED: &str = "every thread would hold this `&mut`; take a raw pointer, and a length";
    match bare(written) {
        Type::Reference(to) if to.mutability.is_some() => Err(Error::new_spanned(to, ALIASED)),
        Type::Reference(to) => match bare(&to.elem) {
            Type::Slice(slice) => Ok(Some(&slice.elem)),
            _ => Ok(None),
        },
        _ => Ok(None),
    }
}

fn bare(written: &Type) -> &Type {
    match written {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(parenthesised) => bare(&parenthesised.elem),
        _ => written,
    }
}

/// Behind an alias, a slice would become one parameter, and the host would pass it two.
fn refuse_hidden_slice(written: &Type) -> Tokens {
    let refusal = quote_spanned! {written.span()=>
        ::core::assert!(!Is::<#written>::SLICE, "write this kernel parameter as `&[T]`, with no alias")
    };
    let check = quote!(const {
        struct Is<T>(T);
        trait Other { const SLICE: bool = false; }
        impl<T> Other for Is<T> {}
        impl<T> Is<&[T]> { const SLICE: bool = true; }
        #refusal
    };);
    if matches!(bare(written), Type::Path(_)) {
        check
    } else {
        Tokens::new()
    }
}

/// Of a dependency, only what something uses is linked.
fn kept(name: &Ident) -> Tokens {
    quote!(const _: () = { #[used] static mut KEPT: *const () = #name as *const (); };)
}

/// `#![...]` must stay at the very start of a body.
fn split_inner_attributes(body: Tokens) -> (Tokens, Tokens) {
    let tokens: Vec<_> = body.into_iter().collect();
    let is =
        |token: &TokenTree, mark| matches!(token, TokenTree::Punct(it) if it.as_char() == mark);
    let count = tokens.chunks_exact(3).take_while(|it| is(&it[0], '#') && is(&it[1], '!')).count();
    let (attributes, statements) = tokens.split_at(3 * count);
    (quote!(#(#attributes)*), quote!(#(#statements)*))
}

/// The section's name carries the address space to the step that rewrites the IR.
#[proc_macro_attribute]
pub fn address_space(space: TokenStream, item: TokenStream) -> TokenStream {
    let (space, item) = (Tokens::from(space), Tokens::from(item));
    if !["global", "shared", "constant"].contains(&&*space.to_string()) {
        let fault = "a static's address space is `global`, `shared` or `constant`";
        return Error::new(space.span(), fault).to_compile_error().into();
    }
    let section = format!("warplab.{}", space);
    quote!(#[unsafe(link_section = #section)] #item).into()
}

/// Keeps a function in the PTX though no kernel calls it.
#[proc_macro_attribute]
pub fn externally_visible(_: TokenStream, item: TokenStream) -> TokenStream {
    let kept = function.parse(item.clone()).map(|it| kept(&it.signature.ident));
    let (kept, item) = (kept.unwrap_or_else(|fault| fault.to_compile_error()), Tokens::from(item));
    quote!(#kept #[unsafe(link_section = "warplab.visible")] #item).into()
}

/// All code that this compiler builds is for the GPU.
#[proc_macro_attribute]
pub fn gpu_only(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}
