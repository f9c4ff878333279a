//! Copies functions and globals out of libraries, with all that they reach.
//!
//! A symbol is declared when it is first named, and its body or initializer is copied later, so no
//! recursion follows the calls.

use super::forwarding::{add_caller, have_one_shape};
use super::group_shared::Pieces;
use super::library::Library;
use crate::info::names::PAYLOAD_ANNOTATIONS;
use crate::info::unmangled;
use crate::ir::{FastMap, FastSet, FunctionId, Linkage, Module, Translation, TypeId, Value};
use crate::{Error, Result};

/// A function or a global of one of the libraries.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Symbol {
    pub(super) library: usize,
    pub(super) value: Value,
}

pub(super) struct Importer<'a> {
    libraries: &'a [Library<'a>],
    module: &'a mut Module,
    /// Whether a function that no library defines may stay an import.
    makes_library: bool,
    /// What each external name stands for, and a second definition if there is one.
    definitions: FastMap<&'a [u8], (Symbol, Option<usize>)>,
    /// For each library, the position of the resource that each of these globals stands for.
    resources: Vec<FastMap<Value, usize>>,
    pieces: Pieces<'a>,
    translations: Vec<Translation>,
    names: FastSet<Vec<u8>>,
    pending: Vec<(Symbol, Value)>,
    result: Imported,
}

#[derive(Default)]
pub(super) struct Imported {
    /// The library and the position of the resource behind each global that is still a library's own.
    pub(super) resources: FastMap<Value, (usize, usize)>,
    /// The library of each function with a body.
    pub(super) origins: FastMap<FunctionId, usize>,
    /// For each library that is used, the functions that give its static variables their values.
    pub(super) constructors: Vec<Vec<FunctionId>>,
}

impl<'a> Importer<'a> {
    pub(super) fn new(
        libraries: &'a [Library<'a>],
        module: &'a mut Module,
        makes_library: bool,
    ) -> Self {
        let (mut definitions, mut resources) =
            (FastMap::<_, (Symbol, Option<usize>)>::default(), Vec::new());
        for (library, Library { module, analysis, .. }) in libraries.iter().enumerate() {
            let symbols = analysis.symbols.iter().zip(0..).filter_map(|(symbol, position)| {
                let base = module
                    .operation((*symbol)?)
                    .and_then(|(_, operands)| operands.first().copied());
                Some((base.or(*symbol)?, position))
            });
            let own = FastMap::from_iter(symbols);
            let functions = module.functions.ids().map(Value::Function);
            for value in functions.chain(module.globals.ids().map(Value::Global)) {
                let Some(name) = external_name(module, value).filter(|_| !own.contains_key(&value))
                else {
                    continue;
                };
                let (first, second) =
                    definitions.entry(name).or_insert((Symbol { library, value }, None));
                if is_definition(module, value) && first.library != library {
                    match is_definition(&libraries[first.library].module, first.value) {
                        true => *second = second.or(Some(library)),
                        false => *first = Symbol { library, value },
                    }
                }
            }
            resources.push(own);
        }
        let names = definitions.keys().map(|name| name.to_vec()).collect();
        let translations = libraries.iter().map(|_| Translation::default()).collect();
        let (pending, result) = Default::default();
        Self {
            libraries,
            module,
            makes_library,
            definitions,
            resources,
            pieces: Pieces::of(libraries),
            translations,
            names,
            pending,
            result,
        }
    }

    pub(super) fn function(&mut self, library: usize, function: FunctionId) -> Result<FunctionId> {
        match self.symbol(Symbol { library, value: Value::Function(function) })? {
            Value::Function(copy) => Ok(copy),
            _ => Err(Error::invalid("a function has the name of a variable")),
        }
    }

    pub(super) fn finish(mut self) -> Result<Imported> {
        let mut has_constructors = vec![false; self.libraries.len()];
        self.result.constructors.resize(self.libraries.len(), Vec::new());
        while let Some((symbol, copy)) = self.pending.pop() {
            self.define(symbol, copy)?;
            if !std::mem::replace(&mut has_constructors[symbol.library], true) {
                for constructor in self.libraries[symbol.library].module.constructors() {
                    let copy = self.function(symbol.library, constructor)?;
                    self.result.constructors[symbol.library].push(copy);
                }
            }
        }
        self.pieces.interleave(self.module);
        if self.makes_library {
            self.merge_payload_annotations()?;
        }
        Ok(self.result)
    }

    /// What stands for a library's symbol in the new module.
    fn symbol(&mut self, named: Symbol) -> Result<Value> {
        if let Some(&known) = self.translations[named.library].values.get(&named.value) {
            return Ok(known);
        }
        let source = &self.libraries[named.library].module;
        let holder = self.pieces.holder(source, named.value);
        let definition = holder.as_ref().map_or_else(|| self.resolve(named), |it| Ok(it.0))?;
        let known = self.translations[definition.library].values.get(&definition.value).copied();
        let whole = known.map_or_else(|| self.declare(definition), Ok)?;
        let wanted = source
            .type_of(named.value)
            .map(|ty| self.translations[named.library].ty(source, self.module, ty));
        let copy = wanted.transpose()?.and_then(|wanted| match &holder {
            Some((_, path)) => self.pieces.address_within(self.module, whole, path, wanted),
            None => adapted(self.module, whole, wanted),
        });
        let Some(copy) = copy else {
            let [first, second] =
                [named, definition].map(|symbol| self.libraries[symbol.library].name);
            let message = format!(
                "{:?} has one type in {first} and another in {second}",
                self.name_of(named)
            );
            return Err(Error::invalid(message).with_help("compile both from the same declaration"));
        };
        self.translations[named.library].values.insert(named.value, copy);
        Ok(copy)
    }

    fn resolve(&self, named: Symbol) -> Result<Symbol> {
        let source = &self.libraries[named.library].module;
        let is_resource = self.resources[named.library].contains_key(&named.value);
        let name = external_name(source, named.value).filter(|_| !is_resource);
        let Some(&(definition, second)) = name.and_then(|name| self.definitions.get(name)) else {
            return Ok(named);
        };
        let (home, name) = (&self.libraries[definition.library], self.name_of(named));
        let Value::Function(function) = definition.value else { return Ok(definition) };
        if let Some(second) = second {
            let second = self.libraries[second].name;
            return Err(Error::invalid(format!(
                "{name:?} is defined in both {} and {second}",
                home.name
            )));
        }
        let is_built_in =
            home.module.is_dx_op_function(function) || home.module.is_intrinsic(function);
        if !home.module[function].is_definition && !is_built_in && !self.makes_library {
            let caller = self.libraries[named.library].name;
            let error =
                Error::invalid(format!("{caller} calls {name:?}, which no library defines"));
            return Err(
                error.with_help("add the library that exports it, with the same parameters")
            );
        }
        Ok(definition)
    }

    fn name_of(&self, symbol: Symbol) -> String {
        let source = &self.libraries[symbol.library].module;
        let name = source.symbol(symbol.value).map(|symbol| source.text(symbol.name));
        unmangled(&name.unwrap_or_default()).into()
    }

    fn declare(&mut self, symbol: Symbol) -> Result<Value> {
        let source = &self.libraries[symbol.library].module;
        let translation = &mut self.translations[symbol.library];
        let resource = self.resources[symbol.library].get(&symbol.value);
        let own_name = source.symbol(symbol.value).map_or(&[][..], |symbol| &source[symbol.name]);
        let name = match (resource, external_name(source, symbol.value)) {
            // It goes once its handles are made in the target's way.
            (Some(_), _) => Vec::new(),
            (_, Some(name)) => name.to_vec(),
            _ => {
                let numbered =
                    (1..).map(|number: usize| [own_name, format!(".{number}").as_bytes()].concat());
                let mut candidates = [own_name.to_vec()].into_iter().chain(numbered);
                candidates.find(|name| self.names.insert(name.clone())).unwrap_or_default()
            }
        };
        let copy = translation.declare(source, self.module, symbol.value, &name)?;
        self.result.resources.extend(resource.map(|&position| (copy, (symbol.library, position))));
        if is_definition(source, symbol.value) {
            self.pending.push((symbol, copy));
        }
        Ok(copy)
    }

    fn define(&mut self, symbol: Symbol, copy: Value) -> Result<()> {
        let source = &self.libraries[symbol.library].module;
        let Library { name, malformed, .. } = &self.libraries[symbol.library];
        if matches!(symbol.value, Value::Function(id) if malformed.contains(&id)) {
            let function = self.name_of(symbol);
            let message =
                format!("{function:?} in {name} has a cast of a vector that is not valid");
            let help = "compile the library with dxpack, or with DXC for lib_6_8 or earlier";
            return Err(Error::malformed(message).with_help(help));
        }
        for value in source.symbols_named_by(symbol.value) {
            self.symbol(Symbol { value, ..symbol })?;
        }
        self.translations[symbol.library].define(source, self.module, symbol.value, copy)?;
        if let Value::Function(function) = copy {
            self.result.origins.insert(function, symbol.library);
        }
        Ok(())
    }

    /// The node is a tag, and then each payload's type with its annotation.
    fn merge_payload_annotations(&mut self) -> Result<()> {
        let (mut operands, mut seen) = (Vec::new(), FastSet::default());
        for (library, translation) in self.libraries.iter().zip(&mut self.translations) {
            let source = &library.module;
            for &node in source.named_metadata(PAYLOAD_ANNOTATIONS).into_iter().flatten().flatten()
            {
                let node = translation.metadata(source, self.module, node)?;
                let Some([tag, pairs @ ..]) = self.module.metadata_tuple(node) else { continue };
                operands.extend(operands.is_empty().then_some(*tag));
                operands.extend(pairs.chunks(2).filter(|pair| seen.insert(pair[0])).flatten());
            }
        }
        if !operands.is_empty() {
            let node = self.module.intern_metadata_tuple(&operands);
            self.module.set_named_metadata(PAYLOAD_ANNOTATIONS, &[node]);
        }
        Ok(())
    }
}

/// A symbol as another library declares it. `None` if they disagree.
fn adapted(module: &mut Module, symbol: Value, wanted: TypeId) -> Option<Value> {
    if module.type_of(symbol) == Some(wanted) {
        return Some(symbol);
    }
    let (Value::Function(function), ty) = (symbol, module.pointee(wanted)?) else { return None };
    if module.is_dx_op_function(function) || !have_one_shape(module, module[function].ty, ty) {
        return None;
    }
    let caller = add_caller(module, function, "", ty);
    module[caller].symbol.linkage = Linkage::Internal;
    Some(Value::Function(caller))
}

pub(super) fn external_name(module: &Module, value: Value) -> Option<&[u8]> {
    let symbol = module.symbol(value)?;
    (!matches!(symbol.linkage, Linkage::Internal | Linkage::Private)).then(|| &module[symbol.name])
}

fn is_definition(module: &Module, value: Value) -> bool {
    match value {
        Value::Function(id) => module[id].is_definition,
        Value::Global(id) => module[id].initializer.is_some(),
        _ => false,
    }
}
