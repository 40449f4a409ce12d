package dev.growler.cluster.route;

import dev.growler.cluster.stage.Held;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.Bench;
import dev.growler.cluster.task.Cargo;
import dev.growler.cluster.task.Channel;
import dev.growler.cluster.task.Parcel;
import dev.growler.cluster.task.Portion;
import dev.growler.cluster.task.Step;
import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;

/** A task that runs a query over its portions. */
record SendRows(Parcel parcel, Channel to, Optional<Sql> bucket) implements Step<List<Portion>, Boolean> {
    static List<Held> run(
            String name, Parcel parcel, Tasks<List<Portion>> tasks, Cargo cargo, Optional<Sql> bucket, Stages stages) {
        Channel to = stages.newChannel(cargo);
        return stages.run(name, new SendRows(parcel, to, bucket), tasks, to).rows();
    }

    @Override
    public Boolean run(List<Portion> portions, Bench bench) {
        bench.outbox().send(to, parcel.open(portions, bench), bucket, parcel.repeatable());
        return true;
    }
}
