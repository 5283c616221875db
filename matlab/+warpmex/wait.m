function varargout = wait(varargin)
    % WARPMEX.WAIT  Evaluates arrays now.
    %   WARPMEX.WAIT(A, B, ...) returns when they are computed; those of one size share a kernel.
    %   Host values are left alone. [A, B, ...] = WARPMEX.WAIT(A, B, ...) also returns the arguments.
    %
    %   Example:
    %     G = warpmex.wait(warpArray(1:10) + 1);
    %
    %   See also gather, warpmex.timeit.
    invoke__(warpArray(), 'wait', varargin{cellfun('isclass', varargin, 'warpArray')});
    varargout = varargin(1:nargout);
end
