//! Batch matches between any Gomocup engines. docs/arena.md is the manual.

pub mod adjudication;
pub mod balance;
pub mod book;
mod dialect;
pub mod duel;
pub mod export;
pub mod folder;
mod journal;
mod listener;
mod page;
mod pauses;
pub mod plan;
mod player;
pub mod process;
pub mod rating;
mod referee;
mod roster;
pub mod runner;
mod sheet;
pub mod sprt;
pub mod standings;
pub mod tables;
pub mod time_control;
