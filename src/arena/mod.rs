//! Batch matches between any Gomocup engines. docs/arena.md is the manual.

pub mod balance;
pub mod book;
pub mod duel;
pub mod export;
pub mod folder;
pub mod plan;
mod player;
mod process;
pub mod rating;
mod referee;
pub mod runner;
mod sheet;
pub mod sprt;
pub mod standings;
pub mod tables;
pub mod time_control;
