//! State that the whole process shares: settings, counters, threads and the way back to the user.

pub mod console;
pub mod counters;
pub mod host_memory;
pub mod memo;
pub mod process;
pub mod profile;
pub mod settings;
pub mod threads;
pub mod watch;
