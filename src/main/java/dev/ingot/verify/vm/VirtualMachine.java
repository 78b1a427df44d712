package dev.ingot.verify.vm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.check.Finding;
import dev.ingot.check.Output;
import dev.ingot.check.boot.UnitsCheck;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Processes;
import dev.ingot.system.RunningProcess;
import dev.ingot.system.Text;
import dev.ingot.verify.probe.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** A running QEMU, as a shell. Scripts go to the agent in it, one at a time. */
final class VirtualMachine implements Shell, AutoCloseable {
  static final String PID = "qemu.pid";

  /** How long the agent may take to say why a boot has not ended. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(30);

  private static final Duration IDLE_LIMIT = Duration.ofDays(1);
  private static final int MAX_BOOT_REPORT_BYTES = 1 << 20;

  private final Path directory;
  private final Pipe requests;
  private final ChildProcess qemu;

  VirtualMachine(Processes processes, Command command, Path directory) {
    this.directory = directory;
    try {
      this.requests = Pipe.open();
    } catch (IOException e) {
      throw Failure.io("start QEMU", e);
    }
    this.qemu =
        processes.start(command.withInput(() -> Channels.newInputStream(requests.source())));
  }

  /** Waits for the boot to end. If it does not, returns why, with the end of the console. */
  Optional<Finding> awaitBoot(Duration limit) {
    long started = System.nanoTime();
    CpuWaitMonitor starvation = CpuWaitMonitor.watch(directory.resolve(PID), qemu::isAlive);
    Optional<String> fault = bootFault(limit, started);
    boolean late = limit.minusNanos(System.nanoTime() - started).isNegative();
    return fault.map(
        why ->
            starvation
                .excusing(limit)
                .filter(waited -> late)
                .map(
                    waited ->
                        Finding.error(
                            "this machine is too busy: the VM waited %d of its %d s for a processor",
                            waited.toSeconds(), limit.toSeconds()))
                .orElseGet(() -> Finding.fail("%s", why))
                .quoting(console().end())
                .remedy(late ? "If the boot is only slow, raise this check's \"timeout\"." : ""));
  }

  private Optional<String> bootFault(Duration limit, long started) {
    Optional<String> report =
        ask("", limit)
            .map(ready -> limit.minusNanos(System.nanoTime() - started))
            .flatMap(left -> ask(UnitsCheck.awaitBoot(left), left.plus(LAST_WORDS)));
    if (report.isPresent()) {
      return UnitsCheck.unfinished(new Output(0, report.get(), ""));
    }
    int exitCode = qemu.waitFor();
    Optional<String> panic = console().panic();
    if (panic.isPresent()) {
      return Optional.of("the kernel panicked: " + panic.get());
    }
    if (qemu.timedOut()) {
      return Optional.of("the boot hangs: it did not end within " + limit.toSeconds() + " s");
    }
    // It also exits with 0 when somebody stops it.
    if (exitCode != 0 || qemu.stderr().contains("terminating on signal")) {
      throw Failure.environment(
          "QEMU ended with exit status %d: %s".formatted(exitCode, Text.oneLine(qemu.stderr())));
    }
    return Optional.of("the VM restarted or switched itself off before its boot ended");
  }

  private Console console() {
    return Console.in(directory);
  }

  @Override
  public void run(String script, Consumer<RunningProcess> reader) {
    try (Answer answer = send(script)) {
      reader.accept(answer);
    }
  }

  @Override
  public void close() {
    qemu.close();
    try {
      requests.sink().close();
    } catch (IOException e) {
      throw Failure.io("stop QEMU", e);
    }
  }

  private Optional<String> ask(String script, Duration limit) {
    try (Answer answer = send(script)) {
      answer.stopAfter(limit);
      String text = new String(answer.readNBytes(MAX_BOOT_REPORT_BYTES), UTF_8);
      return Optional.of(text).filter(whole -> answer.isWhole());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private Answer send(String script) {
    Answer answer = new Answer();
    String request = script.getBytes(UTF_8).length + " " + answer.end + "\n" + script;
    answer.stopAfter(LAST_WORDS); // A VM that has hung takes no more than the pipes hold.
    try {
      requests.sink().write(ByteBuffer.wrap(request.getBytes(UTF_8)));
    } catch (IOException e) {
      qemu.close(); // The answer is then cut short, and says why.
    }
    return answer;
  }

  /** What the VM prints, up to a mark. A script that is given up on takes the VM with it. */
  private final class Answer extends InputStream implements RunningProcess {
    /** Its first character occurs only once, so a match never has to step back. */
    private final String end = "@" + UUID.randomUUID();

    private int matched;

    boolean isWhole() {
      return matched == end.length();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = isWhole() ? -1 : qemu.stdout().read(buffer, offset, length);
      for (int i = offset; i < offset + count && !isWhole(); i++) {
        matched = buffer[i] == end.charAt(matched) ? matched + 1 : buffer[i] == '@' ? 1 : 0;
      }
      return count;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public InputStream stdout() {
      return this;
    }

    @Override
    public String stderr() {
      return isWhole()
          ? ""
          : console()
              .panic()
              .map(why -> "the kernel panicked: " + why)
              .orElse("the VM has stopped");
    }

    @Override
    public void stopAfter(Duration limit) {
      qemu.stopAfter(limit);
    }

    @Override
    public boolean timedOut() {
      return qemu.timedOut();
    }

    @Override
    public int waitFor() {
      return isWhole() ? 0 : qemu.waitFor();
    }

    @Override
    public void close() {
      if (isWhole()) {
        qemu.stopAfter(IDLE_LIMIT);
      } else {
        qemu.close();
      }
    }
  }
}
