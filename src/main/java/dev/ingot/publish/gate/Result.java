package dev.ingot.publish.gate;

import dev.ingot.publish.AttachedArtifact;
import dev.ingot.report.Report;
import java.util.Optional;

/**
 * A report that the gate can read.
 *
 * @param attached where it lies beside the image, unless it came from a file
 */
record Result(Report report, Optional<AttachedArtifact> attached) {}
