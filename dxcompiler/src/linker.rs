//! `IDxcLinker`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dxpack::Container;
use dxpack::dxc::Arguments;

use crate::abi::{Array, ForeignBlob, Guid, Length, Out, Status, WideText, guard};
use crate::arguments::{command_line, words};
use crate::com::{Interface, Object, Pointer, This};
use crate::result::Operation;

const INTERFACES: &[Interface] = &[Interface {
    ids: &[Guid::new(0xf1b5be2a_62dd_4327_a1c2_42ac1e1e78e6)],
    methods: unknown_and![register, link],
}];

/// The containers, by their names.
type Libraries = HashMap<String, Vec<u8>>;

pub fn new() -> Arc<Object> {
    Object::new(INTERFACES, Mutex::<Libraries>::default())
}

fn libraries(this: &This) -> MutexGuard<'_, Libraries> {
    this.get::<Mutex<Libraries>>().lock().unwrap_or_else(PoisonError::into_inner)
}

/// A name as one item of the list that `-link` takes, whatever characters it has.
fn listed(name: &str) -> String {
    format!("'{}'", name.replace('%', "%25").replace(';', "%3B"))
}

extern "system" fn register(this: This, name: WideText, library: ForeignBlob) -> Status {
    guard(|| {
        let bytes = library.bytes()?;
        Container::parse(bytes).map_err(|_| Status::INVALID_ARGUMENT)?;
        match libraries(&this).entry(listed(&name.get().ok_or(Status::INVALID_ARGUMENT)?)) {
            Entry::Occupied(_) => return Err(Status::INVALID_ARGUMENT),
            Entry::Vacant(place) => place.insert(bytes.into()),
        };
        Ok(())
    })
}

extern "system" fn link(
    this: This,
    entry: WideText,
    profile: WideText,
    names: Array<WideText>,
    name_count: Length,
    arguments: Array<WideText>,
    count: Length,
    out: Out<Pointer>,
) -> Status {
    guard(|| {
        out.clear();
        let names = Vec::from_iter(words(names.get(name_count)).iter().map(|name| listed(name)));
        if names.is_empty() {
            return Err(Status::INVALID_ARGUMENT);
        }
        let list = Some(names.join(";"));
        let mut words = command_line(list, entry.get(), profile.get(), arguments.get(count), &[]);
        words.push("-link".into());
        let registered = |name: &Path| {
            let found = libraries(&this).get(&*name.to_string_lossy()).cloned();
            found.ok_or_else(|| io::Error::other("no library is registered by that name"))
        };
        let operation = match Arguments::parse(words) {
            Ok(arguments) => arguments.run(&[], &registered).into(),
            Err(error) => Operation::of(Err(error), Status::INVALID_ARGUMENT),
        };
        operation.into_object().give(out)
    })
}
