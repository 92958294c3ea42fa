using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;

namespace Wits.Interop
{
    /// <summary>The threads that a world borrows. Parallel.For would make garbage at each step.</summary>
    sealed unsafe class Workers
    {
        static readonly wits_services_run_tasks runTasks = OnTasks;

        readonly object gate = new object();
        readonly Dictionary<long, wits_task> tasks = new Dictionary<long, wits_task>();
        readonly Thread[] threads;
        GCHandle self;
        wits_task task;
        void* job;
        uint waiting, unfinished;
        bool stopping;

        /// <summary>Starts the threads, and lends them to the services. The count includes the caller's.</summary>
        public Workers(int count, ref Services services)
        {
            self = GCHandle.Alloc(this);
            threads = new Thread[count - 1];
            for (int i = 0; i < threads.Length; i++)
            {
                threads[i] = new Thread(() => Work(untilStopped: true)) { IsBackground = true, Name = "wits" };
                threads[i].Start();
            }
            services.ThreadCount = (uint)count;
            services.RunTasks = Marshal.GetFunctionPointerForDelegate(runTasks);
            services.TaskContext = (void*)GCHandle.ToIntPtr(self);
        }

        public void Stop()
        {
            lock (gate)
            {
                stopping = true;
                Monitor.PulseAll(gate);
            }
            foreach (Thread thread in threads)
                thread.Join();
            self.Free();
        }

        [MonoPInvokeCallback(typeof(wits_services_run_tasks))]
        static void OnTasks(void* context, IntPtr task, void* job, uint count) =>
            ((Workers)GCHandle.FromIntPtr((IntPtr)context).Target).Run(task, job, count);

        void Run(IntPtr address, void* newJob, uint count)
        {
            lock (gate)
            {
                if (!tasks.TryGetValue((long)address, out task))
                    tasks[(long)address] = task = Marshal.GetDelegateForFunctionPointer<wits_task>(address);
                job = newJob;
                waiting = unfinished = count;
                Monitor.PulseAll(gate);
            }
            Work(untilStopped: false);
        }

        void Work(bool untilStopped)
        {
            for (;;)
            {
                uint index;
                lock (gate)
                {
                    while (waiting == 0)
                    {
                        if (untilStopped ? stopping : unfinished == 0)
                            return;
                        Monitor.Wait(gate);
                    }
                    index = --waiting;
                }
                task(job, index);
                lock (gate)
                {
                    if (--unfinished == 0)
                        Monitor.PulseAll(gate);
                }
            }
        }
    }
}
