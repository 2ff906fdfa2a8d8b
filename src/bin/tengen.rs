fn main() -> std::process::ExitCode {
    tengen::internals::cli::main()
}
