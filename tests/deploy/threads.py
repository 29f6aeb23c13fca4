from concurrent.futures import ThreadPoolExecutor


def apart(function, *arguments):
    """Call it on a new thread: the browser tests leave an event loop running on this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()
