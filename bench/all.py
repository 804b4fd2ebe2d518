"""semsweep beside each tool that one would use instead. It takes about two hours, nearly all of it the peers'."""

import sys

import analogies
import categorical
import counting
import dense
import programs
import scheduler
import search
import sgns
import studies
import thesis

if __name__ == "__main__":
    met = []
    for benchmark in thesis, categorical, studies, analogies, counting, sgns, dense, scheduler, programs, search:
        print(f"\n== {benchmark.__name__}", flush=True)
        met.append(benchmark.main())
    sys.exit(not all(met))
