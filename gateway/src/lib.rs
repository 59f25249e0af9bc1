//! Runs the client for those who come by browser or ssh. Internal to the project: nothing here is a stable API.
//!
//! Each guest has a [`session`], which gives their keys to a client and puts its picture on an [`screen_diff`].
//! [`web`] and [`ssh`] only carry the keys in and the changed cells out.

#![allow(rustdoc::private_intra_doc_links)]

mod screen_diff;
mod session;
mod ssh;
mod web;

pub use ssh::serve_ssh;
pub use web::pages;
