package dev.ingot.verify;

import dev.ingot.check.Accelerator;
import dev.ingot.check.Cards;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Vendor;
import dev.ingot.engine.ContainerRun;
import dev.ingot.system.RunningProcess;
import dev.ingot.verify.probe.ProbeRun;
import dev.ingot.verify.probe.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/**
 * A container with the machine's network, the granted mounts and a vendor's cards. It looks for the
 * cards each time, as they may still be starting.
 *
 * @param limit how many cards to pass, if not all
 */
record HardwareShell(
    Visit visit, Shell machine, Machine.ImageHost host, Optional<Vendor> vendor, OptionalInt limit)
    implements Shell {

  static Shell of(Probe probe, Visit visit, Shell machine, Machine.ImageHost host) {
    Optional<Accelerator> cards = probe.cards().or(visit.suite()::accelerator);
    boolean limited = cards.isPresent() && probe.options().contains(Probe.Option.NO_SPARE_CARDS);
    return new HardwareShell(
        visit,
        machine,
        host,
        cards.map(Accelerator::vendor),
        limited ? OptionalInt.of(cards.get().count()) : OptionalInt.empty());
  }

  @Override
  public void run(String script, Consumer<RunningProcess> reader) {
    List<String> options = new ArrayList<>();
    visit.grants().mounts().forEach(mount -> options.add(mount.option()));
    vendor.ifPresent(
        maker -> {
          Output survey = new ProbeRun(visit.invocation()).ask(machine, Cards.script(maker));
          options.addAll(
              new DeviceOptions(host.engine(), host.rootless())
                  .passing(Cards.parse(maker, survey), limit));
        });
    ContainerRun settings =
        host.sealed().withNetwork(ContainerRun.Network.HOST).withOptions(options);
    host.containers().apply(settings).run(script, reader);
  }
}
