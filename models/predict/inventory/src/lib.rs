//! A replacement for the `inventory` crate that keeps the studio's worker small. The root manifest
//! puts it in place with `[patch]`.
//!
//! tract uses `inventory` to register its kernels, model transforms and runtimes at start-up, and a
//! linker must keep whatever is registered. Transforms and runtimes are registered only so that a
//! program can look them up by name. Tapsight never does, yet they pull most of tract into the
//! download, and no feature of tract turns them off.
//!
//! So on WebAssembly, and only there, this crate leaves those two out. Every kernel and operator
//! stays usable, and native builds register everything.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Mutex;
use std::vec::IntoIter;

#[doc(hidden)]
pub use ctor::declarative::ctor;

/// A type whose values are registered.
pub trait Collect: Sync + Sized + 'static {
    fn registry() -> &'static Mutex<Vec<&'static Self>>;
}

#[macro_export]
macro_rules! collect {
    ($kind:ty) => {
        impl $crate::Collect for $kind {
            fn registry() -> &'static ::std::sync::Mutex<Vec<&'static Self>> {
                static ALL: ::std::sync::Mutex<Vec<&$kind>> = ::std::sync::Mutex::new(Vec::new());
                &ALL
            }
        }
    };
}

#[cfg(target_family = "wasm")]
#[macro_export]
macro_rules! submit {
    (ModelTransformFactory $fields:tt) => {};
    ($tract:tt::transform::ModelTransformFactory $fields:tt) => {};
    ($tract:tt::runtime::InventorizedRuntime $fields:tt) => {};
    ($value:expr) => {
        $crate::register! { $value }
    };
}

#[cfg(not(target_family = "wasm"))]
#[macro_export]
macro_rules! submit {
    ($value:expr) => {
        $crate::register! { $value }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! register {
    ($value:expr) => {
        const _: () = {
            $crate::ctor! {
                #[ctor(unsafe)]
                fn register() {
                    $crate::add(const { &$value });
                }
            }
        };
    };
}

#[doc(hidden)]
pub fn add<T: Collect>(value: &'static T) {
    T::registry().lock().expect("no holder panics").push(value);
}

fn all<T: Collect>() -> IntoIter<&'static T> {
    T::registry()
        .lock()
        .expect("no holder panics")
        .clone()
        .into_iter()
}

/// tract writes both `iter::<T>()` and `iter::<T>.into_iter()`, so `iter` is a value that can be
/// called.
#[allow(non_camel_case_types)]
pub enum Registered<T> {
    iter,
    #[doc(hidden)]
    Of(PhantomData<T>),
}

pub use Registered::iter;

impl<T: Collect> Deref for Registered<T> {
    type Target = fn() -> IntoIter<&'static T>;

    fn deref(&self) -> &Self::Target {
        const { &(all as Self::Target) }
    }
}

impl<T: Collect> IntoIterator for Registered<T> {
    type Item = &'static T;
    type IntoIter = IntoIter<&'static T>;

    fn into_iter(self) -> Self::IntoIter {
        all()
    }
}
