//! Global variables and the declarations of functions: their linkage and their types.

use super::attributes;
use super::verifier::{Verdict, Verifier, require};
use crate::ir::{
    ConstantKind, FastSet, Function, FunctionId, Global, GlobalSymbol, Linkage, Module, Type,
    TypeId,
};

/// `dllimport`, among the values of [`GlobalSymbol::dll_storage`].
const IMPORTED: u8 = 1;

pub(super) fn check(verifier: &Verifier<'_>) {
    let module = verifier.module;
    for (id, global) in module.globals.iter() {
        verifier.report(id, check_global(module, global));
    }
    // Many declarations can share one long list of parameters.
    let mut checked = FastSet::default();
    for (id, function) in module.functions.iter() {
        verifier.report(id, check_function(module, id, function));
        let is_intrinsic = module.is_intrinsic(id);
        let is_short = module.signature(function.ty).is_some_and(|(_, list)| list.len() < 32);
        if is_short || checked.insert((function.ty, function.attributes, is_intrinsic)) {
            let takes_metadata = !is_intrinsic && takes_metadata(module, function.ty);
            verifier.report(id, require(!takes_metadata, "only an intrinsic can take metadata"));
            // LLVM's reader gives an intrinsic its proper attributes, whatever the file says.
            if !is_intrinsic {
                verifier.report(id, attributes::check_function(verifier, function));
            }
        }
    }
}

fn check_symbol(symbol: &GlobalSymbol, is_definition: bool) -> Verdict {
    let is_external = matches!(symbol.linkage, Linkage::External | Linkage::ExternalWeak);
    require(is_definition || is_external, "it is only declared, and its linkage is not external")?;
    let is_elsewhere = !is_definition || symbol.linkage == Linkage::AvailableExternally;
    require(!is_elsewhere || symbol.comdat.is_none(), "it is only declared, and is in a comdat")?;
    let can_import = is_elsewhere && symbol.linkage != Linkage::ExternalWeak;
    require(symbol.dll_storage != IMPORTED || can_import, "it is dllimport, and not external")
}

fn check_global(module: &Module, global: &Global) -> Verdict {
    check_symbol(&global.symbol, global.initializer.is_some())?;
    let linkage = global.symbol.linkage;
    let is_array = matches!(module[global.ty], Type::Array { .. });
    require(linkage != Linkage::Appending || is_array, "only an array can have appending linkage")?;
    let Some(initializer) = global.initializer else { return Ok(()) };
    require(module.type_of(initializer) == Some(global.ty), "its initializer is of another type")?;
    let is_list = matches!(
        &module[global.symbol.name],
        b"llvm.global_ctors" | b"llvm.global_dtors" | b"llvm.used" | b"llvm.compiler.used"
    );
    require(!is_list || linkage == Linkage::Appending, "LLVM's own lists need appending linkage")?;
    let is_zero = matches!(
        module.constant(initializer),
        Some(ConstantKind::Null | ConstantKind::Integer(0) | ConstantKind::Float(0))
    );
    require(
        linkage != Linkage::Common
            || (is_zero && !global.is_constant && global.symbol.comdat.is_none()),
        "a variable of common linkage must start as zero, be writable, and be in no comdat",
    )
}

fn check_function(module: &Module, id: FunctionId, function: &Function) -> Verdict {
    check_symbol(&function.symbol, function.is_definition)?;
    let is_for_variables = matches!(function.symbol.linkage, Linkage::Common | Linkage::Appending);
    require(!is_for_variables, "a function cannot have common or appending linkage")?;
    require(!(function.is_definition && module.is_intrinsic(id)), "an intrinsic has a body")?;
    let is_bare = function.is_definition || function.attachments.is_empty();
    require(is_bare, "it is only declared, and has metadata attached")?;
    require(
        !module.is_lifetime_marker(id) || is_lifetime_type(module, function.ty),
        "a lifetime intrinsic must be of type void (i64, i8*)",
    )
}

fn takes_metadata(module: &Module, function: TypeId) -> bool {
    let parameters = module.signature(function).map_or(&[][..], |(_, parameters)| parameters);
    parameters.iter().any(|&parameter| module[parameter] == Type::Metadata)
}

fn is_lifetime_type(module: &Module, function: TypeId) -> bool {
    let Some((result, &[size, pointer])) = module.signature(function) else { return false };
    module[result] == Type::Void
        && module[size] == Type::Integer(64)
        && module.is_byte_pointer(pointer)
}
